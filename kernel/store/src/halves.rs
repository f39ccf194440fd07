use crate::{Result, StoreError};

/// A batch that is halved for as long as the store refuses its rows, until the input at fault is alone.
pub struct Halves(Vec<Half>);

/// The first of the inputs that are not committed yet.
pub struct Half {
    pub len: usize,
    /// Why the store has refused this one input, which is now to be set aside.
    pub not_stored: Option<String>,
}

impl Halves {
    pub fn of(len: usize) -> Self {
        Self(vec![Half { len, not_stored: None }])
    }

    pub fn take(&mut self) -> Option<Half> {
        self.0.pop()
    }

    /// Gives the error back, unless trying with fewer rows may help.
    pub fn failed(&mut self, Half { len, not_stored }: Half, error: StoreError) -> Result<()> {
        if !error.blames_the_rows() || not_stored.is_some() {
            return Err(error);
        }
        if len <= 1 {
            self.0.push(Half { len, not_stored: Some(error.to_string()) });
        } else {
            self.0.extend([len - len / 2, len / 2].map(|len| Half { len, not_stored: None }));
        }
        Ok(())
    }
}
