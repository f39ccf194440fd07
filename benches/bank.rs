//! A month's statement of as many payments as one may have.

use crate::{
    figures::Figures,
    measure::{holders, saved, timed, timed_ingest},
    support::{App, id, shares},
};

const PAYMENTS: u32 = 100_000;

/// Each is a receipt. Half of the lines name theirs, and the rest are told by their sums.
pub async fn run(app: &App, figures: &mut Figures) {
    let (day, rubles) = (|place: u32| place % 28 + 1, |place: u32| i64::from(place) + 1_000);
    let receipt = |place: u32| {
        let ((agent, agency), shares) = (holders(place % 20_000), shares([100, 200, rubles(place) - 300]));
        let accrual = platform_fixtures::events::Accrual { id: id(u128::from(place) + 1), agency, agent, shares };
        let time = format!("2026-03-{:02}T12:00:00+03:00", day(place));
        let mut event = accrual.received(id(u128::from(place + PAYMENTS) + 1), &time);
        event.payload = event.payload.replacen('{', &format!(r#"{{"PlatformReceiptNumber":"RC-2026-{place}","#), 1);
        event
    };
    timed_ingest(app, &saved((0..PAYMENTS).map(receipt))).await;
    let line = |place: u32| {
        let purpose =
            if place.is_multiple_of(2) { format!("акту RC-2026-{place}") } else { "договору".into() };
        format!("{:02}.03.2026;{},00;Оплата по {purpose}, без НДС;ООО Застройщик;{place}\n", day(place), rubles(place))
    };
    let lines: String = (0..PAYMENTS).map(line).collect();
    app.write("bank.csv", format!("Дата;Сумма;Назначение платежа;Контрагент;Номер документа\n{lines}"));
    for (name, command) in
        [("saving", "bank save bank.csv"), ("comparing", "bank compare"), ("saving again", "bank save bank.csv")]
    {
        let step = timed(app, command).await;
        figures.note(format!("{name} a statement, seconds"), step.seconds);
        figures.note(format!("{name} a statement, peak MiB"), step.peak_mebibytes);
    }
}
