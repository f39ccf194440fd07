## In several places

there-is-no-dead-letter = нет сообщения № {$id}

## src/bank/decisions.rs

ruling-match = сопоставлено: строк выписки — {$lines}, операций кошелька — {$cash}
ruling-set-aside = исключено строк: {$lines}
ruling-rule = исключать все строки с «{$text}»
decision-called = решение {$id}
already-in-decision = часть этого уже есть в решении {$id}; сначала отмените его
no-such-decision = действующего решения {$id} нет

## src/bank/statements.rs

new-payment-in-proven-period = в выписке есть платёж от {$day}, которого не было, когда период сверяли и закрывали; сначала откройте период
saved-payment-was-not-carried-out = платёж от {$day} сохранён, а по этой выписке он не исполнен; сначала удалите сохранённые строки за этот день
statement-saved = {$from} – {$to}: новых платежей: {$lines}
statements-of-closed-period = период закрыт по {$last}, и выписки за эти дни подтверждают его
statements-deleted = {$from} – {$to}: удалено платежей: {$lines}

## src/batch/waiting.rs

it-is-dated-more-than-year = дата больше чем на год вперёд

## src/closing.rs

no-period-is-closed = закрытых периодов нет
last-close-is-one-to = последним закрыт период по {$to}
reopened-to = по {$to}

## src/directory.rs

directory-changed = добавлено: {$added}, изменено: {$changed}, удалено: {$erased}

## src/manual/facts.rs

no-adjustment-has-settled-letter = по сообщению № {$id} ничего не проведено вручную
settling-needs-permission = чтобы провести сообщение вручную или сторнировать это, нужно право {$permission}
nobody-makes-or-approves-adjustment = нельзя проводить или подтверждать зачисление на собственный счёт

## src/manual/instructing.rs

too-many-to-request = это должен подтвердить второй сотрудник, а в запросе может быть не больше {$most} корректировок; разделите файл
needs-token = это должен подтвердить второй сотрудник, поэтому нужен токен того, кто просит
nobody-approves-or-declines-their = свой запрос нельзя ни подтвердить, ни отклонить
only-its-author-withdraws-request = отозвать запрос может только его автор
request-is-decided = по запросу уже есть решение: «{$state}»
request-is-outdated = сейчас он привёл бы не к тому, что видел автор; автор может отозвать его и создать новый

## src/manual/requests.rs

there-is-no-request = нет запроса {$id}

## src/periods.rs

not-held-against-bank = период не сверен с банком: за него нет сохранённых выписок
agrees-with-bank = период сходится с банком начиная с {$from}
differs-from-bank = период сверен с банком начиная с {$from}, необъяснённых строк: {$unexplained}
close-outcome = по {$to}, проводок: {$position}, непроведённых сообщений: {$open_letters}
close-verified-to = {$close}, проверено до № {$verified_to}
close-with-proof = {$close}; {$proof}
period-has-requests = в периоде есть запросы, которые ждут подтверждения ({$count}, самый ранний — {$first}); их нужно решить или отозвать
period-has-letters = в периоде есть непроведённые сообщения ({$open_letters}, самое раннее — № {$first}); разберите их или закройте период с ними

## src/step.rs

plan-has-changed = сейчас это привело бы не к тому, что вы видели, поэтому ничего не сделано; проверьте ещё раз
