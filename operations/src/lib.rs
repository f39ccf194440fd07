//! All that a person can do to the wallet. The command line, the API and the console each read one of these requests,
//! hand it to a [`Step`], and show the plan that comes back.

mod adjusting;
pub mod adjustments_file;
mod approving;
mod bank;
mod closing;
mod directory;
pub mod directory_file;
mod letters;
mod step;

pub use adjusting::{Adjust, NewAdjustment, Places, Reverse};
pub use approving::{Decide, Decided, SetThreshold, Withdraw};
pub use bank::{AboutLines, DecideLines, ForgetStatements, Ruled, SaveStatement, UndoDecisions};
pub use closing::{ClosePeriod, ReopenPeriod, bank_proof};
pub use directory::ChangeDirectory;
pub use letters::{ChosenLetters, HandleLetters, Handled, LetterAction};
pub use step::{Request, Step};

kernel_values::catalog!();
