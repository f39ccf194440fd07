use crate::{Result, StoreError};

/// A batch that is halved for as long as the store refuses its rows, until the input at fault is alone.
pub struct Halves<'a, I> {
    parts: Vec<Part<'a, I>>,
}

pub struct Part<'a, I> {
    pub inputs: &'a [I],
    /// Why the store has refused this one input, which is now to be set aside.
    pub not_stored: Option<String>,
}

impl<'a, I> Halves<'a, I> {
    pub fn of(inputs: &'a [I]) -> Self {
        Self { parts: vec![Part { inputs, not_stored: None }] }
    }

    /// In the order of the inputs.
    pub fn take(&mut self) -> Option<Part<'a, I>> {
        self.parts.pop()
    }

    /// Gives the error back, unless trying with fewer rows may help.
    pub fn failed(&mut self, Part { inputs, not_stored }: Part<'a, I>, error: StoreError) -> Result<()> {
        if !error.blames_the_rows() || not_stored.is_some() {
            return Err(error);
        }
        if inputs.len() <= 1 {
            self.parts.push(Part { inputs, not_stored: Some(error.to_string()) });
        } else {
            let (earlier, later) = inputs.split_at(inputs.len() / 2);
            self.parts.extend([later, earlier].map(|inputs| Part { inputs, not_stored: None }));
        }
        Ok(())
    }
}
