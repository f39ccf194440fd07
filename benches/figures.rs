use std::fmt;

/// Each figure's value in every run, in the order in which they were first noted.
#[derive(Default)]
pub struct Figures(Vec<(String, Vec<f64>)>);

impl Figures {
    pub fn note(&mut self, name: impl Into<String>, value: f64) {
        let name = name.into();
        eprintln!("  {name}: {value:.2}");
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, values)) => values.push(value),
            None => self.0.push((name, vec![value])),
        }
    }
}

pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100).saturating_sub(1)]
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, values)| {
            let [least, median, most] = [0, 50, 100].map(|percent| percentile(values, percent));
            let digits = if median < 100.0 { 2 } else { 0 };
            writeln!(f, "{name:80}{median:10.digits$}   {least:.digits$} to {most:.digits$}")
        })
    }
}
