use kernel_store::ReadTx;
use kernel_values::{Phrase, phrase};
use wallet_domain::{Permission, Person};
use wallet_posting::{
    Reader, Writer,
    step::{Mode, Plan, Result, StepError, Why},
};
use wallet_projections::Progress;

/// One thing that a person asks for, as they have named it.
pub trait Request: Send + 'static {
    /// Any one of them will do.
    const PERMISSIONS: &[Permission];
    /// Whether its plan needs no lock, so that a role which only reads can make it.
    const PLANS_BY_READING: bool = false;
    type Plan: Plan + Send;

    /// Whether it may read the whole journal, or a large file's worth of the store.
    fn is_heavy(&self) -> bool {
        false
    }

    /// Only [`Step::take`] calls this.
    fn run(self, step: Step<'_>) -> impl Future<Output = Result<Self::Plan>>;
}

/// Who plans or commits a request, and with what.
pub struct Step<'a> {
    pub writer: &'a mut Writer,
    pub person: &'a Person,
    pub mode: Mode,
    /// For the messages of letters.
    pub reader: Reader,
    /// Of a verification.
    pub progress: Progress<'a>,
}

impl<'a> Step<'a> {
    pub fn new(writer: &'a mut Writer, person: &'a Person, mode: Mode, reader: Reader) -> Self {
        Self { writer, person, mode, reader, progress: &|_, _| {} }
    }

    pub async fn take<R: Request>(self, request: R) -> Result<R::Plan> {
        Self::admit::<R>(self.person)?;
        request.run(self).await
    }

    /// A door may ask this early, to refuse someone before it reads what they have sent.
    pub fn admit<R: Request>(person: &Person) -> Result<()> {
        if person.may(R::PERMISSIONS) {
            return Ok(());
        }
        Err(Why::Forbidden.because(phrase!("this-needs-permission", permission = R::PERMISSIONS[0].name())))
    }

    pub(crate) async fn begin_read(&self) -> Result<ReadTx> {
        Ok(self.writer.db().begin_read().await?)
    }
}

pub(crate) fn denied(error: wallet_audit::Error) -> StepError {
    match error {
        wallet_audit::Error::Input(fault) => fault.into(),
        wallet_audit::Error::NotFound(fault) => Why::NotFound.because(fault),
        wallet_audit::Error::Io(cause) => Phrase::verbatim(cause).into(),
        wallet_audit::Error::Store(error) => StepError::Store(error),
    }
}
