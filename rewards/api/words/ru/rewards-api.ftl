## In several places

accruals = Начисления
agency = Агентство
commission = Комиссии
developer = Застройщик
draft-is-cancelled = Черновик отменён.
how = Как
its-payout-order = Ведомость выплат
its-receipt = Поступление
made = Создана
make-receipt = Оформить поступление
my-deals = Мои сделки
number = Номер
paid-on = Дата выплаты
policy = Политика
price = Цена
receipts = Поступления
reject = Отклонить
rest = Остаток
rewards = Вознаграждения
rules = Правила
summary = Сводка
text = {""}
type = Тип
what = Что
when = Когда
who = Кто

## src/access.rs

this-needs-permission = для этого нужно право {$any_of}
rewards-platform-company-id-is-not-set = на сервере не задано значение REWARDS_PLATFORM_COMPANY_ID
this-is-for-pins-own = это доступно только сотрудникам PIN

## src/body.rs

body-is-not-json-object = тело запроса — не объект JSON
is-not-field-of-this-request = в этом запросе нет поля {$name}

## src/cabinet/accrual.rs

confirm = Подтвердить
change-split = Изменить доли
let-it-stand = Оставить в силе
correct-gross = Исправить комиссию
deal-has-been-cancelled-and-this-accrual = Сделка отменена, а это начисление осталось в силе.
commission-on-deal = Комиссия по сделке {$deal_id}
one-that-it-replaces = Заменённое начисление
add-another-for-this-deal = Добавить ещё по этой сделке
deal-is-completed = Сделка завершена
developer-has-confirmed = Застройщик подтвердил
money-has-come = Деньги поступили
agent-is-paid = Агенту выплачено
reason-if-you-correct-it = Причина, если сумма исправлена
developer-pays-although-deal-is-cancelled = Застройщик платит, хотя сделка отменена.
your-company-will-then-owe = После этого ваша компания должна будет перечислить эту сумму PIN.
confirmed-at = Подтверждено на {$amount}.
confirm-this-accrual-question = Подтвердить начисление?
rejected-will-not-be-paid = Отклонено: {$amount} выплачено не будет.
reject-this-accrual-question = Отклонить начисление?
it-is-in-draft-receipt = Оно входит в черновик поступления, и его сумма перестанет сходиться.
gross-is-now = Теперь комиссия равна {$amount}.
correct-this-gross-question = Исправить комиссию?
agency-has-changed-this-split = Агентство меняло доли вручную. Они будут рассчитаны заново, по политике.
money-has-come-so-difference = Деньги уже поступили, поэтому разница перейдёт с одного баланса на другой.
agents-share-is-now = Теперь доля агента равна {$agent}.
change-this-split-question = Изменить доли?
commission-of-stands = Комиссия на {$amount} остаётся в силе.
let-this-commission-stand-question = Оставить комиссию в силе?

## src/cabinet/accruals.rs

add-accrual = Добавить начисление
confirm-those-ticked = Подтвердить отмеченные
these-are-pools = Это пулы: то, что остаётся от комиссии агентству вместе с агентом после доли PIN.
by-agent = По агентам
accruals-confirmed = Подтверждено начислений: {$count}, на {$sum}.
confirm-these-accruals-question = Подтвердить начисления?
deal-has-accrual-by-now = у сделки уже есть начисление, или она отменена
agent-agency = {$agent}, {$agency}
for-deal-that-platform-does = Для сделки, которой нет на платформе. Если она есть, начните с её начисления или со страницы «Сделки без комиссии».
pins-fee-is-taken-of-price = Доля PIN считается от цены. Если у сделки уже есть начисление, цена может быть нулевой.
deal-has-been-cancelled = Сделка отменена.
this-is-on-top-of-already = Это сверх уже начисленных по сделке {$sum}.
added-for-it-awaits = Добавлено на {$amount}. Начисление ждёт подтверждения.
add-this-accrual-question = Добавить начисление?

## src/cabinet/arithmetic.rs

why-it-is-this-sum = Как получилась сумма
as-agency-has-changed-it = Как изменило агентство
pins-and-agencys-part = Доля PIN и агентства
by-their-terms-and-policy = По их условиям и политике
agency-has-no-policy = У агентства нет политики
of-price = {$points} от цены
gross-less-fee = Комиссия за вычетом доли PIN
what-compensations-have-left = Остаток после компенсаций
shares-are-estimate-by-todays = Доли оценены по нынешней политике. Они закрепляются, когда застройщик подтверждает начисление.
of-price-by-rule = {$percent} от цены, по правилу «{$name}»
added-by-hand = Добавлено вручную: {$reason}

## src/cabinet/compensations.rs

compensations = Компенсации
money-never-came = Денег не было
take-money-back = Вернуть деньги
record-refund = Отметить возврат
cancel-compensation = Отменить компенсацию
reverse-it = Сторнировать
deal-is-good-and-developer = Сделка в силе, и застройщик по-прежнему должен за неё
to-take-money-back-open = Чтобы вернуть деньги, откройте начисление по сделке или реферальное начисление.
its-referral = Реферальное начисление
its-accrual = Начисление
deal-also-has-referral-of-see = По сделке есть и реферальное начисление на {$amount}. Решите, что делать с ним.
compensation-on-deal = Компенсация по сделке {$deal_id}
new-accrual = Новое начисление
pin-has-paid-it-back = PIN вернул деньги
it-is-kept-out-of-payment = Зачёт в платеже застройщика
tick-it-in-that-payments = Отметьте её в поступлении по этому платежу. Если сделка указана ошибочно, оформите поступление на ноль с верной сделкой.
as-when-one-payment-was = Например, один платёж внесли дважды.
it-was-mistake = Это была ошибка
will-then-owe = После этого {$id} будет должен {$debt}. Долг удерживается из следующих начислений.
taken-back = Возвращено: {$amount}.
opened-for-now = Открыта на {$amount}. Теперь укажите, как возвращаются деньги.
no-money-moves-yet = Деньги пока не движутся. Доля агента задержана, пока компенсация не проведена или не отменена.
take-this-back-question = Вернуть эти деньги?
do-this-only-once-bank = Делайте это только после платежа застройщику. Суммы спишутся с балансов.
refunded-amount = Возврат отмечен: {$amount}.
record-this-refund-question = Отметить возврат?
strike-this-money-from-its-receipt-question = Исключить эти деньги из поступления?
these-sums-leave-balances-on-day = Суммы спишутся с балансов датой поступления.
struck-from-receipt = Исключено из поступления: {$sum}.
nothing-is-taken-back = Ничего не возвращается.
compensation-is-cancelled = Компенсация отменена.
cancel-this-compensation-question = Отменить компенсацию?
why-it-is-reversed = Причина сторно
these-sums-return-to-balances = Суммы вернутся на балансы датой самой компенсации.
reversed-amount = Сторнировано: {$amount}.
reverse-this-compensation-question = Сторнировать компенсацию?
tick-deals-whose-money-is-not-in-bank = Отметьте сделки, денег по которым в банке нет.
receipt-money-never-came = Поступление {$number}: денег не было

## src/cabinet/decisions.rs

to-decide = Ждёт решения
as = В роли
open-compensations = Открытые компенсации
debts = Долги
later-earnings-repay-these = Долги удерживаются из следующих начислений. Погашение деньгами и списание проводятся в кошельке.
to-pay-by-hand = К выплате вручную
pin-owes-them-this-beyond = PIN должен им это сверх долей, поэтому в ведомость суммы не попадут. Проведите выплату в кошельке.
nothing-waits-for-decision = Ничего не ждёт решения.
held-shares = Задержанные доли
lost-steps = Потерянные действия
wallet-has-these-and-rewards = В кошельке они есть, а здесь записи о них нет. Внесите их заново в этом порядке: дважды ничего не проведётся.

## src/cabinet/demo.rs

deal-is-completed-developers = Сделка {$id} завершена. Теперь менеджер застройщика может подтвердить комиссию.

## src/cabinet/exports.rs

reports = Отчёты
download = Скачать
first-day-to-last-day = с {$first_day} по {$last_day}
make-report = Сформировать
report = Отчёт
asked-for = Заказан
refresh = Обновить
report-was-not-made = Отчёт не удалось составить: {$cause}
file-is-kept-until = Файл хранится до
report-has-been-asked-for-it-takes = Отчёт заказан. Это займёт несколько секунд.

## src/cabinet/history.rs

action-before-after = {$action}: {$before} → {$after}
automatically = Автоматически
history = История

## src/cabinet/letters.rs

dead-letters = Непринятые сообщения
cause = Причина
for-operator = Для оператора
accept-it = Принять новые данные
dismiss-it = Отклонить сообщение
open-conflict-to-decide-it-operator = Откройте противоречие, чтобы принять решение. Остальные сообщения оператор повторяет по номерам, когда причина устранена.
what-contradicts-it-is-cancelled = Противоречащие начисления отменяются, и сделка рассчитывается заново.
dead-letter = Непринятое сообщение {$id}
what-has-been-made-stays = Всё остаётся как есть, даже если это же сообщение придёт снова.
deals-manual-accruals-have-another = У ручных начислений другой агент или дата, чем у сделки, или они покрывают не всю её цену.
by-investors-bonds-as-they = По нынешним привязкам инвестора реферальное начисление не причитается этому партнёру.
investor = Инвестор
base-price = Базовая цена
final-price = Итоговая цена
layout = Планировка
group-of-layouts = Группа планировок
rooms = Комнат
area-m = Площадь, м²
cancelled = Отменена
known = Известно
in-message-if-different = В сообщении, если иначе
what-has-been-made = Что начислено
accept-this-letter-question = Принять новые данные?
it-is-accepted = Принято.
dismiss-this-letter-question = Отклонить сообщение?
it-is-dismissed = Сообщение отклонено.

## src/cabinet/lists.rs

any = Все
next-page = Дальше
show = Показать
last-day-is-before-first = Последний день раньше первого.
save-draft = Сохранить черновик

## src/cabinet/mod.rs

tokens-company-and-permissions-open = с этой компанией и правами в кабинете нет доступных страниц

## src/cabinet/orders.rs

payout-orders = Ведомости выплат
agencies-orders = Ведомости агентств
new-payout-order = Новая ведомость
approve = Утвердить
mark-as-paid = Отметить выплату
bank-pays = К перечислению
its-shares-can-then-go = После этого суммы можно включить в другую ведомость.
deal-id-hold = {$deal_id} ({$hold})
shares-that-are-held = Задержанных долей: {$held}. Исключите их или дождитесь решения PIN.
some-of-these-shares-are = Часть этих долей задержана или возвращена. Выплаченное сверх доли становится долгом получателя.
shares-that-another-order-has-paid = Долей, уже выплаченных по другой ведомости: {$count}. Если банк не исполнил и эту, отклоните её и создайте новую.
order = Ведомость
what-is-withheld-repays-recipients = Удержанное гасит долг получателя перед PIN или уже было выплачено. Банк перечисляет только остаток.
of-this-came-back = Из них вернулось
payout-order = Ведомость выплат {$id}
by-deal = По сделкам
these-are-shares-whose-money = Здесь суммы, по которым поступили деньги и которых нет в других ведомостях.
edit-order = Изменение ведомости
draft-is-saved-for = Черновик на {$amount} сохранён.
it-can-then-no-longer = После этого изменить её будет нельзя.
approved-is-to-be-paid = Утверждено к выплате: {$amount}.
approve-this-order-question = Утвердить ведомость?
check-date = Проверьте дату: {$day} — раньше, чем создана ведомость ({$made_on}).
do-this-only-once-bank-has = Делайте это только после платежа в банке. Суммы спишутся с балансов, и отменить это сможет только PIN.
marked-as-paid = Выплата отмечена: {$amount}.
mark-this-order-as-paid-question = Отметить выплату по ведомости?
make-sure-that-bank-has-not-paid = Убедитесь, что банк её не исполнил.
order-is-rejected = Ведомость отклонена.
reject-this-order-question = Отклонить ведомость?

## src/cabinet/own.rs

my-payouts = Мои выплаты
my-statistics = Моя статистика
achievement = Достижение
accrued = Начислено
paid = Выплачено
deals = Сделок
deals-cancelled = Отменённых сделок
clients-fixed = Закреплено клиентов

## src/cabinet/payout_returns.rs

record-return = Отметить возврат
what-happened = Что произошло
these-sums-return-to-balances-and = Суммы вернутся на балансы, и их можно будет включить в новую ведомость.
returned-amount = Возврат отмечен: {$amount}.
record-this-return-question = Отметить возврат платежа?

## src/cabinet/policies.rs

new-policy = Новая политика
agency-keeps = Агентство удерживает
with-no-active-policy-agents = Без действующей политики агенты получают весь пул.
change-policy = Изменить политику
changed = Изменена
except-for = Исключения
it-keeps-percent-of-pool = Удержание, % от пула
or-sum-rubles = Или сумма, ₽
id-of-percent = {$id}: {$of_percent}
id-of-amount = {$id}: {$of_amount}
agency-keeps-either-percentage-of-pool = Агентство удерживает либо процент от пула, либо твёрдую сумму, а остальное получает агент. Строку агента заполняйте, только если нужно исключение.
edit-policy = Изменение политики
exception-for = исключение ({$id})
draft-is-saved = Черновик сохранён. Он не применяется, пока не введён в действие.
in-place-of = Вместо
it-will-divide-accruals-that-are = По ней будут делиться начисления, подтверждённые с этого момента, и изменить её будет нельзя.
policy-is-active = Политика действует.
activate-this-policy-question = Ввести политику в действие?
policy-is-archived = Политика перенесена в архив.
archive-this-policy-question = Перенести политику в архив?

## src/cabinet/receipts.rs

register = Зарегистрировать
payment = Платёж
received-on = Дата поступления
compensations-kept-out = Зачтённые компенсации
none-sums-agree = Нет, суммы сходятся
its-accruals = Начисления
difference = Разница
compensation-on = Компенсация по {$deal_id}
confirmed-and-in-no-receipt = Подтверждено и не входит в поступления
of-this-payment-never-came = Из этого платежа не поступило {$sum}.
to-take-deals-money-back = Чтобы вернуть деньги по сделке, откройте её.
it-can-be-registered-only = Зарегистрировать поступление можно, только когда платёж в точности равен сумме начислений за вычетом компенсаций.
receipt-number = Поступление {$number}
amount-in-bank-statement = Сумма по выписке банка
payment-from = Платёж: {$developer_id}
add-up = Пересчитать
draft-is-saved-no = Черновик сохранён. До регистрации деньги не зачисляются.
check-date-is = Проверьте дату: {$received_on} — раньше, чем завершена одна из сделок ({$day}).
money-goes-to-balances-of-agents = Деньги будут зачислены на балансы агентов, агентств и PIN. После этого исправить поступление можно только компенсацией.
registered-has-come = Поступление на {$amount} зарегистрировано.
register-this-receipt-question = Зарегистрировать поступление?
its-accruals-can-then-go = После этого начисления можно включить в другое поступление.

## src/cabinet/referrals.rs

referrals-approve = Одобрить
correct-amount = Исправить сумму
cancel-referral = Отменить начисление
referral-rewards = Реферальные начисления
reward = Вознаграждение
referrals-of-price = {$percent} от цены
towards-partners-debt = В счёт долга партнёра
referrals-payment = К выплате
deal-had-no-agent-so-no-receipt = У сделки нет агента, поэтому поступление его не одобрит.
referral-on-deal = Реферальное начисление по сделке {$deal_id}
one-that-it-corrects = Исправленное начисление
sum-goes-to-partners-balance = Сумма будет зачислена на баланс партнёра.
approved-for = Одобрено на {$amount}.
approve-this-referral-question = Одобрить начисление?
it-is-on-partners-balance = Сумма уже на балансе партнёра, поэтому начисление будет отменено и заменено новым.
referral-is-now = Теперь начисление равно {$amount}.
correct-this-referral-question = Исправить начисление?
sum-leaves-partners-balance = Сумма будет списана с баланса партнёра.
cancelled-will-not-be-paid = Отменено: {$amount} выплачено не будет.
cancel-this-referral-question = Отменить начисление?

## src/cabinet/repricing.rs

is-cancelled = Отменяется
is-made = Создаётся
what-happens = Что произойдёт
rows-that-are-not-shown = Не показано строк: {$more}.

## src/cabinet/rule_form.rs

empty-condition-fits-any-property = Пустое условие подходит любому объекту. Тип — это код из CRM, например Apartment. Несколько типов или чисел комнат пишите через запятую. Из двух подходящих правил применяется то, у которого приоритет выше.
only-for-these-layouts = Только для этих планировок
kind = Вид
edit-rule = Изменение правила
draft-is-saved-it = Черновик сохранён. Он не применяется, пока не введён в действие.

## src/cabinet/rules.rs

new-rule = Новое правило
deactivate = Приостановить
priority = Приоритет
pays = Ставка
percent-basis = {$percent} · {$basis}
of-active-rules-that-fit = Из действующих правил, подходящих к сделке, применяется правило с наибольшим приоритетом.
fits = Подходит
any-property = Любому объекту
another = Другая
try-it-on-flat = Проверить на квартире
try = Проверить
of-by = {$gross}: {$percent} от {$basis_amount}, по правилу «{$name}»
it-does-not-fit = Не подходит
no-rule-fits = Ни одно правило не подходит
by-this-rule = По этому правилу
with-active-rules = Вместе с действующими
it-will-price-deals-that-come = По нему будут считаться новые сделки, и изменить его будет нельзя.
rule-is-active = Правило действует.
activate-this-rule-question = Ввести правило в действие?
deal-that-no-other-rule = По сделке, к которой не подойдёт другое правило, комиссия не начислится.
rule-no-longer-prices-deals = Правило больше не применяется.
deactivate-this-rule-question = Приостановить правило?
rule-is-archived = Правило перенесено в архив.
archive-this-rule-question = Перенести правило в архив?

## src/cabinet/screens.rs

referrals = Реферальные
my-referrals = Мои реферальные

## src/cabinet/steps.rs

question-is-outdated = кто-то уже изменил эти данные, поэтому ничего не выполнено. Проверьте, какие они сейчас, и повторите
this-has-been-done-and-was = Это уже выполнено и повторно не выполнялось.
this-form-has-already-been = Эта форма уже выполнена с другими значениями. Отправьте её снова, только если нужно выполнить её ещё раз.

## src/cabinet/terms.rs

terms = Условия
referral-rates = Реферальные ставки
new-terms = Новые условия
new-rate = Новая ставка
pins-fee-of-price = Доля PIN от цены
reward-of-price = Вознаграждение от цены
set = Установить
move-end = Изменить срок
withdraw = Отозвать
price-again = Пересчитать
accruals-that-have-been-made = Уже сделанные начисления не изменятся.
it-now-holds = Теперь действует {$period}.
move-end-question = Изменить срок?
agencys-own-terms-come-before = Условия агентства важнее общих.
partners-own-rate-comes-before = Ставка партнёра важнее ставки застройщика, а та важнее общей.
for-mistake = Для исправления ошибки: значение перестаёт действовать за весь период, и период освобождается.
for-deals-of-its-period = Для сделок этого периода, которые пришли раньше, чем было установлено значение, если по ним ещё нет денег.
first-set-right-figure = Сначала установите верное значение. Затем начисления, по которым ещё нет денег, будут пересчитаны.
what-it-has-priced = Что рассчитано
referral-rate = Реферальная ставка
periods-for-same-parties-may = Периоды для одних и тех же сторон не должны пересекаться. Чтобы изменить значение, сначала завершите период прежнего или отзовите его, если оно ошибочно.
afterwards-it-can-only-be-withdrawn = Потом можно будет только отозвать или изменить срок окончания.
it-is-set = Установлено.
set-these-terms-question = Установить условия?
set-this-rate-question = Установить ставку?
it-is-withdrawn = Отозвано. Теперь установите верное значение, а затем выполните здесь пересчёт.
withdraw-it-question = Отозвать?
they-are-priced-again = Пересчитано.
price-these-again-question = Пересчитать?
each-gross-stays = Комиссия не меняется. Подтверждённый пул заново делится по политике, а начисление исключается из черновика поступления.

## src/cabinet/typed.rs

is-none-of-choices = нет такого варианта

## src/cabinet/unpriced.rs

deals-with-no-commission = Сделки без комиссии
price-those-ticked = Рассчитать отмеченные
only-latest-are-shown = Показаны только последние. Чтобы увидеть другие, выберите дни.
once-rule-fits-deal-tick = Когда к сделке подойдёт правило, отметьте её и рассчитайте. Или застройщик может открыть сделку и добавить начисление вручную.
rule = Правило
deals-priced = Рассчитано сделок: {$count}. Они ждут подтверждения.
price-these-deals-question = Рассчитать сделки?

## src/cabinet/withheld.rs

taken-back-on-deal = Возврат по сделке {$deal_id}
you-owe-pin = Ваш долг перед PIN: {$debt}. Он удерживается из следующих начислений.
taken-back-and-entered-by-hand = Возвраты и ручные операции
entered-by-pins-finance = Проведено финансистом PIN

## src/cabinet/wording.rs

deal = Сделка
completed = Завершена
agent = Агент
partner = Партнёр
gross = Комиссия
pins-fee = Доля PIN
pool = Пул
agencys-share = Доля агентства
agents-share = Доля агента
wording-accruals = Начислений
amount = Сумма
status = Статус
name = Название
period = Период
reason = Причина
day = Дата
payments-number = Номер платежа
wording-taken-back = Возврат
withheld = Удержано
wording-commission = Комиссия
referral = Реферальное
whose = Чьё
why = Почему
tick = Выбор
choose-button = Выберите…
edit = Изменить
make-copy = Сделать копию
activate = Ввести в действие
archive = В архив
cancel-draft = Отменить черновик
cancel-this-draft-question = Отменить черновик?
this-cannot-be-undone = Отменить это будет нельзя.
recipient = Получатель
payment-came-back = Платёж вернулся
is-held = {$hold}. Пока PIN не решит, что вернуть, сумму нельзя включить в новую ведомость.
before-and-after = {$before} → {$after}
is-same-as-before = значение не изменилось

## src/downloads.rs

address-has-been-altered = адрес изменён
address-has-expired = срок адреса истёк; запросите отчёт снова

## src/routing.rs

is-not-parameter-of-this-route = у этого адреса нет параметра {$name}
id-is-not-guid = идентификатор записан неверно

## src/selection.rs

to-is-before-from = последний день раньше первого

## templates/demo.html

who-you-are-in-demo = Кто вы в демонстрации
switch = Сменить
complete-new-deal = Завершить новую сделку
wallets-console = Консоль кошелька
