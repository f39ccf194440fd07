//! What to do about each code, in plain words.

use kernel_sheets::Words;
use wallet_domain::Code;

pub fn remedy(code: Code) -> Words {
    match code {
        Code::Uncovered | Code::SourceNotPosted => Words(
            "It posts by itself as soon as what it waits for arrives. Look for a refused credit before anything else.",
            "Проведётся само, как только придёт недостающее. Прежде всего поищите непроведённое начисление.",
        ),
        Code::DuplicateConflict | Code::ReferralDrift => Words(
            "Rewards and the wallet disagree about posted money. Decide who is right, adjust if need be, then dismiss.",
            "Сервис начислений и кошелёк расходятся. Решите, кто прав, при необходимости скорректируйте и отклоните.",
        ),
        Code::Damaged | Code::NotStored => Words(
            "Nothing was posted. An operator must look at the database first; then replay it.",
            "Ничего не проведено. Сначала оператор должен проверить базу данных; затем повторите.",
        ),
        Code::UnknownEnum
        | Code::SumMismatch
        | Code::CurrencyMismatch
        | Code::InvalidAmount
        | Code::Malformed
        | Code::SettlementDiffers
        | Code::PeriodClosed => Words(
            "Nothing was posted. Ask rewards for a corrected message, or post the money by hand.",
            "Ничего не проведено. Запросите исправленное сообщение или проведите сумму вручную.",
        ),
    }
}
