//! The geometry of the overview's bar chart, in the SVG's own units.

use kernel_sheets::Lang;
use wallet_domain::Kopecks;
use wallet_projections::MonthTotal;

pub const MONTHS: i64 = 12;
const LEFT: i64 = 70;
const WIDTH: i64 = 920;
const BASELINE: i64 = 220;
const HEIGHT: i64 = 200;
const MONTH_NAMES: [&str; 2] =
    ["Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", "янв фев мар апр май июн июл авг сен окт ноя дек"];

pub struct Chart {
    /// Each line's height and label.
    pub lines: Vec<(i64, String)>,
    pub months: Vec<Month>,
}

pub struct Month {
    pub middle: i64,
    pub label: String,
    pub bars: [Bar; 2],
}

pub struct Bar {
    pub class: &'static str,
    pub x: i64,
    pub y: i64,
    pub height: i64,
    pub amount: Kopecks,
}

impl Chart {
    /// `None` if nothing has happened yet.
    pub fn of(totals: &[MonthTotal], lang: Lang) -> Option<Self> {
        let last = totals.last()?.month;
        let first = totals.iter().map(|total| total.month).find(|month| last - month < MONTHS)?;
        let total_of = |month| totals.iter().find(|total| total.month == month).copied().unwrap_or_default();
        let most = (first..=last).map(total_of).map(|total| total.credited.max(total.paid).0).max()?;
        let steps = (2..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
        let step = steps.into_iter().find(|step| step * 4 >= most)?;
        let bar = |class, x, amount: Kopecks| {
            let height =
                i64::try_from(i128::from(amount.0) * i128::from(HEIGHT) / i128::from(step * 4)).unwrap_or(HEIGHT);
            Bar { class, x, y: BASELINE - height, height, amount }
        };
        let month = |month: i64| {
            let (total, middle) =
                (total_of(month), LEFT + WIDTH * (2 * (month - first) + 1) / (2 * (last - first + 1)));
            let mut names = (0..).zip(lang.pick(MONTH_NAMES[0], MONTH_NAMES[1]).split(' '));
            let label = format!(
                "{} {}",
                names.find(|(number, _)| *number == month % 12).map_or("", |(_, name)| name),
                month / 12
            );
            Month {
                middle,
                label,
                bars: [bar("credited", middle - 27, total.credited), bar("paid", middle + 1, total.paid)],
            }
        };
        let lines = (0..=4).map(|line| (BASELINE - line * HEIGHT / 4, rounded(line * step / 100, lang)));
        Some(Self { lines: lines.collect(), months: (first..=last).map(month).collect() })
    }
}

fn rounded(rubles: i64, lang: Lang) -> String {
    let units =
        [(1_000_000_000, lang.pick("bn", "млрд")), (1_000_000, lang.pick("M", "млн")), (1_000, lang.pick("k", "тыс."))];
    let unit = units.into_iter().find(|(size, _)| rubles != 0 && rubles % size == 0);
    unit.map_or(rubles.to_string(), |(size, name)| format!("{} {name}", rubles / size))
}
