//! From the intake to the journal. Other threads read the next messages and log the last batch meanwhile.

use kernel_kafka::Intake;
use kernel_store::{Half, Halves, Locked, Result};
use kernel_values::Phrase;
use tokio::task::{JoinHandle, spawn_blocking};
use wallet_domain::Code;
use wallet_posting::{Delivery, PART_WEIGHT_MAX, Posted, Writer, log};

/// Enough to keep the readers busy while a batch's projections are written and it commits.
const PARTS_READ_AHEAD: usize = 3;
/// While this much is queued there is a backlog, and it joins the open batch. Less must not put a commit off.
const BACKLOG_WEIGHT_MIN: usize = PART_WEIGHT_MAX / 8;

pub(crate) fn intake<I>() -> Intake<I> {
    Intake::new(PART_WEIGHT_MAX, PARTS_READ_AHEAD)
}

/// What a source queues.
pub trait Input: Send + Sized + 'static {
    fn delivery(&self) -> Option<&Delivery>;
    /// Says under the lock which are to be posted. What it writes, such as offsets, commits with their facts.
    fn claim(tx: &mut Locked, inputs: &[Self]) -> impl Future<Output = Result<Vec<bool>>>;
}

pub struct Pipeline<'a, I> {
    pub writer: &'a mut Writer,
    intake: &'a Intake<I>,
    logging: Option<JoinHandle<()>>,
}

pub struct Committed<I> {
    pub inputs: Vec<I>,
    claims: Vec<bool>,
    pub posted: Posted,
}

impl<'a, I: Input> Pipeline<'a, I> {
    pub fn new(writer: &'a mut Writer, intake: &'a Intake<I>) -> Self {
        Self { writer, intake, logging: None }
    }

    /// Posts inputs that were taken from the intake, and any backlog that joins them. `done` hears of each commit.
    ///
    /// A message whose rows the store refuses becomes a letter. After an error, `inputs` are those to post again.
    pub async fn post(&mut self, inputs: &mut Vec<I>, mut done: impl FnMut(&Committed<I>)) -> Result<()> {
        let mut halves = Halves::of(inputs.len());
        while let Some(mut half) = halves.take() {
            let committed = self.commit(inputs, &mut half).await.inspect(&mut done);
            self.finish_logging().await;
            match committed {
                Ok(committed) => self.logging = Some(spawn_blocking(|| committed.log())),
                Err(error) => halves.failed(half, error)?,
            }
        }
        if self.has_backlog() {
            self.writer.db().store.give_way().await;
        }
        Ok(())
    }

    async fn commit(&mut self, inputs: &mut Vec<I>, half: &mut Half) -> Result<Committed<I>> {
        let mut batch = self.writer.begin().await?;
        batch.not_stored = half.not_stored.as_ref().map(|why| Code::NotStored.because(Phrase::verbatim(why)));
        let may_grow = half.len == inputs.len() && half.not_stored.is_none();
        let mut claims = Vec::new();
        while claims.len() < half.len {
            let part = first_part(&inputs[claims.len()..half.len]);
            let of_part = I::claim(&mut batch.tx, part).await?;
            batch.deliver(&Vec::from_iter(claimed(part, &of_part).map(|(_, delivery)| delivery))).await?;
            claims.extend(of_part);
            if claims.len() == half.len && may_grow && self.has_backlog() && batch.has_room().await? {
                inputs.extend(self.intake.take().await.unwrap_or_default());
                half.len = inputs.len();
            }
        }
        let posted = self.writer.commit(batch).await?;
        let later = inputs.split_off(half.len);
        Ok(Committed { inputs: std::mem::replace(inputs, later), claims, posted })
    }

    fn has_backlog(&self) -> bool {
        self.intake.weight() >= BACKLOG_WEIGHT_MIN
    }

    pub async fn finish_logging(&mut self) {
        if let Some(logging) = self.logging.take() {
            logging.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        }
    }
}

/// As the intake cuts them. After an error, all the inputs of a batch come at once.
fn first_part<I: Input>(inputs: &[I]) -> &[I] {
    let mut weight = 0;
    let fills_it = |input: &I| {
        weight += input.delivery().map_or(0, Delivery::weight);
        weight >= PART_WEIGHT_MAX
    };
    inputs.iter().position(fills_it).map_or(inputs, |last| &inputs[..=last])
}

fn claimed<'a, I: Input>(inputs: &'a [I], claims: &[bool]) -> impl Iterator<Item = (&'a I, &'a Delivery)> {
    let claimed = inputs.iter().zip(claims).filter(|(_, is_claimed)| **is_claimed);
    claimed.filter_map(|(input, _)| Some((input, input.delivery()?)))
}

impl<I: Input> Committed<I> {
    /// What waiting letters have become, with no new input.
    pub(crate) fn woken(posted: Posted) -> Self {
        Self { inputs: Vec::new(), claims: Vec::new(), posted }
    }

    /// Those that the outcomes are of.
    pub fn delivered(&self) -> impl Iterator<Item = (&I, &Delivery)> {
        claimed(&self.inputs, &self.claims)
    }

    /// Frees each message as it goes, since the next batch is growing.
    fn log(self) {
        let mut outcomes = self.posted.outcomes.into_iter();
        for (input, is_claimed) in self.inputs.into_iter().zip(self.claims) {
            if let Some(delivery) = input.delivery().filter(|_| is_claimed) {
                log::consumed(delivery, outcomes.by_ref());
            }
        }
        self.posted.facts.into_iter().for_each(|fact| log::posted(&fact));
    }
}
