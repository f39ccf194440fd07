## In several places

must-be-above-platforms-fee = должна быть больше доли PIN
must-be-above-zero = должно быть больше нуля

## src/accrual.rs

accrual-is-not-held-for-cancelled = начисление по сделке {$id} не задержано из-за отмены сделки
accrual-has-open-compensation = по сделке {$id} открыта компенсация
is-more-than-pool = больше пула
accrual-is-in-payout-order = начисление по сделке {$id} входит в ведомость {$order}

## src/cells.rs

percent-of-pool = {$percent} от пула
amount-a-deal = {$amount} со сделки, но не больше пула
closed-period = с {$first} по {$last}
open-period = с {$first}

## src/change.rs

changed-meanwhile = кто-то уже изменил эти данные, поэтому ничего не выполнено. Проверьте, какие они сейчас, и повторите

## src/compensation/mod.rs

missing-field-accrualid = не указано начисление
cannot-be-given-with-accrualid = нельзя указывать вместе с начислением
has-nothing-left-to-take = возвращать больше нечего
is-more-than-other-compensations = больше, чем осталось после других компенсаций
takes-whole-gross = возможно только при возврате всей комиссии
must-be-whole-referral = реферальное начисление возвращают целиком
is-only-for-accrual = бывает только у комиссии
compensation-is-in-receipt = компенсация по сделке {$id} входит в поступление {$receipt}
it-would-take-its-receipt = сумма поступления стала бы отрицательной
accrual-that-replaces-its-own = по новому начислению уже поступили деньги
its-deal-has-another-referral = по сделке уже есть другое реферальное начисление
is-before-day-on-which-money = раньше дня, когда поступили возвращаемые деньги

## src/deal/conflicts.rs

deal-is-completed-after-its-cancellation = сделка {$id} завершена позже, чем отменена
deal-came-before-with-another = сделка {$id} уже приходила с другими значениями: {$fields}
deal-is-cancelled-before-its-completion = сделка {$id} отменена раньше, чем завершена
deal-has-another-agent-completedat = у сделки {$deal_id} другой агент, дата или цена, чем в её ручных начислениях
nobody = никому
partner = партнёру {$id}
bonds-now-give-deal-to-and-not-to = по привязкам сделка {$deal_id} теперь принадлежит {$whose}, а не партнёру {$partner_id}
money-of-deal-has-come = по сделке {$id} уже поступили деньги; сначала оформите их возврат
referral-must-first-leave-its-payout = реферальное начисление по сделке {$id} нужно сначала исключить из ведомости или вернуть

## src/deal/manual.rs

accrual-is-same = по сделке {$id} уже есть такое же начисление
must-be-deals-own = должна совпадать с датой завершения сделки
is-below-deals-price-less = меньше цены сделки за вычетом цен других её начислений
may-be-zero-only-beside = может быть нулевой, только если у сделки уже есть начисление
deals-other-accruals-bear-too = другие начисления покрывают не всю цену сделки; сначала отклоните их или исправьте это

## src/deal/pricing.rs

deal-has-commission-by-now = у сделки {$id} уже есть комиссия, или она отменена
too-little-is-kept-of-deal = сделку {$id} нельзя рассчитать, пока она не придёт снова

## src/directory.rs

id-is-not-guid = идентификатор записан неверно
kind-is-none-of-developer = вид должен быть одним из: застройщик, агентство, агент, партнёр
name = название

## src/export.rs

is-not-one-of-this-collections = отчёта «{$report}» в этом разделе нет
is-before-from = раньше первого дня
period-is-longer-than-year = период длиннее года
company-has-unfinished-exports = у компании уже готовятся отчёты; дождитесь их

## src/given.rs

must-be-from-0-to-100 = нужно число от 0 до 100, не больше четырёх знаков после запятой
is-before-year-2000 = раньше 2000 года
is-later-than-tomorrow = позже завтрашнего дня
is-empty = пусто
holds-nul-character = содержит недопустимый знак
is-longer-than-characters = длиннее {$chars_max} знаков
is-nil-guid = нулевой идентификатор
is-of-kind-that-rewards = такие идентификаторы сервис выдаёт сам
has-more-than-items = больше {$most} позиций
has-twice = {$item} встречается дважды

## src/net.rs

wallet-has-this-step-with-other = в кошельке это действие проведено с другими суммами (источник {$source_id})
not-held-for-agency = у PIN больше нет такой суммы для агентства
not-held-for-agent = у PIN больше нет такой суммы для агента

## src/order.rs

has-whose-agents-share-is-zero = по сделке {$share_id} доля агента нулевая
share-is-held = доля по сделке {$share_id} задержана: «{$hold}»
share-has-been-taken-back = доля по сделке {$share_id} возвращена
is-before-day-on-which-developers = раньше дня, когда поступили деньги застройщика

## src/payout_return.rs

order-has-no-item = в ведомости нет такой строки
payment-for-has-been-returned = платёж по сделке {$share_id} уже возвращён
is-before-day-of-payment = раньше дня выплаты

## src/period.rs

must-be-after-effectivefrom = раньше первого дня

## src/policy.rs

must-have-either-percent-or-amount = нужен либо процент, либо сумма
has-who-does-not-work = {$agent_id} не работает в этом агентстве

## src/pricing.rs

platforms-points-are-not-below = доля PIN не меньше процента по правилу {$id}

## src/property.rs

is-negative = отрицательное значение
is-below-areafrom = меньше нижней границы

## src/receipt.rs

accrual-is-in-receipt = начисление по сделке {$id} входит в поступление {$other}
is-that-of-receipt = уже указан в поступлении {$other}
is-not-sum-of-accruals = не равна сумме начислений
is-not-sum-of-accruals-less = не равна сумме начислений за вычетом компенсаций

## src/referral.rs

its-deal-has-agent-so-only = у сделки есть агент, поэтому начисление одобрит только поступление по ней
must-be-bondrevoked-or-manual = можно выбрать только отзыв привязки или отмену вручную
referral-has-been-taken-back = начисление по сделке {$id} уже возвращено
referral-is-in-payout-order = начисление по сделке {$id} входит в ведомость {$order}

## src/refusal.rs

invalid-field = «{$field}»: {$fault}
not-found = такой записи нет: {$id}
wrong-status = в статусе «{$status}» это действие недоступно
wrong-status-of = по сделке {$id} статус «{$status}», и это действие недоступно

## src/rule.rs

is-taken-by-active-rule = занят действующим правилом {$id}
has-which-is-not-known = {$id} не относится к этому застройщику
too-many-rules = действующих правил может быть не больше {$rules}, а их условий — не больше {$bytes} байт

## src/terms.rs

its-period-overlaps-that-of = период пересекается с уже заданным для тех же сторон
there-is-nothing-to-price = пересчитывать нечего: деньги уже поступили, или действующие значения дают те же суммы
must-be-from-0-25 = нужно число от 0,25 до 1,50, не больше четырёх знаков после запятой

## Names of identifiers

term-Draft = Черновик
term-Active = Действует
term-Inactive = Приостановлено
term-Archived = В архиве
term-PendingConfirmation = Ждёт подтверждения
term-Confirmed = Подтверждено
term-MoneyReceived = Деньги получены
term-Paid = Выплачено
term-Cancelled = Отменено
term-Pending = Ждёт денег
term-Approved = Одобрено
term-Registered = Зарегистрировано
term-PendingPayment = К выплате
term-Rejected = Отклонено
term-BeingMade = Готовится
term-Ready = Готов
term-Failed = Не получился
term-Created = Создано
term-Edited = Изменено
term-Ended = Изменён срок
term-AccrualCancelled = Исключено отменённое начисление
term-CompensationCancelled = Исключена отменённая компенсация
term-Open = Открыта
term-Settled = Проведена
term-Reversed = Сторнирована
term-Refund = Возврат платежом
term-Offset = Зачёт в следующем платеже
term-Void = Денег не было
term-Compensated = Деньги возвращены
term-Compensation = Деньги возвращены
term-CompensationReversed = Компенсация сторнирована
term-CompensationReversal = Компенсация сторнирована
term-Held = Задержано
term-Freed = Задержка снята
term-Released = Оставлено в силе, хотя сделка отменена
term-OpenCompensation = Открыта компенсация
term-CommissionTakenBack = Комиссия по сделке возвращается
term-Returned = Платёж вернулся
term-PayoutReturn = Платёж вернулся
term-ReturnedByTheBank = Банк вернул деньги
term-MarkedByMistake = Выплату отметили по ошибке
term-AgentCommission = Агент
term-AgencyCommission = Агентство
term-ReferralCommission = Партнёр
term-CommissionCredit = Поступление
term-PayoutDebit = Выплата
term-agent-payment = Выплата
term-partner-payment = Выплата
term-agency-payment = Выплата
term-ReferralCredit = Одобрение реферального начисления
term-Correction = Отмена реферального начисления
term-Adjustment = Изменение долей
term-write-off = Списание
term-correction = Исправление ошибки
term-debt-repayment = Погашение долга
term-opening-balance = Начальный остаток
term-DeveloperGross = Исправлено застройщиком
term-PlatformGross = Исправлено PIN
term-Referral = Исправлено PIN
term-Distribution = Изменена доля агента
term-DealCancelled = Сделка отменена
term-DeveloperRejected = Застройщик отклонил начисление
term-BondRevoked = Привязка партнёра отозвана
term-Manual = Отменено PIN
term-Repriced = Сделка пересчитана
term-DealsRepriced = Выполнен пересчёт
term-Withdrawn = Отозвано
term-NoRule = Нет подходящего правила
term-RuleTooLow = Процент правила мал для условий PIN
term-PriceTooLow = Цена слишком мала
term-AccrualRejected = Начисление отклонено
term-TakenBack = Комиссия возвращена
term-BasePrice = Базовая цена
term-FinalPrice = Итоговая цена
term-Layout = Планировка
term-LayoutGroup = Группа планировок
term-ByEmployeePerDeal = Сделки по агентам
term-PeriodSummary = Итоги по агентам
term-ReferralsByPartner = Начисления по партнёрам
term-ReferralPeriodSummary = Итоги по партнёрам
term-FirstFixation = Первый закреплённый клиент
term-FirstDeal = Первая сделка
term-TenDeals = Десять сделок
term-HundredDeals = Сто сделок
term-FirstPayout = Первая выплата
term-FirstMillion = Первый миллион
term-Reached = Получено
term-NotYet = Ещё нет
term-REWARDS_MALFORMED_MESSAGE = Сообщение не читается
term-REWARDS_DEAL_CONFLICT = Противоречит данным о сделке
term-REWARDS_STORE_REFUSED = База данных не приняла запись
term-REWARDS_CURRENCY_MISMATCH = Сумма не в рублях
term-REWARDS_PLATFORM_RETENTION_EXCEEDS_RULE = Доля PIN заняла бы всю комиссию
term-name = Название
term-reason = Причина
term-status = Статус
term-amount = Сумма
term-agentAmount = Доля агента
term-agent = Агент
term-agentUserId = Агент
term-agencyCompanyId = Агентство
term-developerCompanyId = Застройщик
term-partnerUserId = Партнёр
term-accrualIds = Список отмеченных
term-dealIds = Список отмеченных
term-overrides = Список исключений
term-basisAmount = Цена
term-basePrice = Базовая цена
term-finalPrice = Итоговая цена
term-basis = От чего
term-percent = Процент
term-points = Доля PIN, % от цены
term-priority = Приоритет
term-retention = Удержание агентства
term-retention-percent = Удержание, % от пула
term-retention-amount = Или сумма, ₽
term-effectiveFrom = Первый день
term-effectiveTo = Последний день, если есть
term-from = Сделки, завершённые с
term-to = По
term-at = Дата сделки
term-completedAt = Дата сделки
term-receivedAt = Дата поступления
term-paidAt = Дата выплаты
term-paymentReference = Номер платежа
term-returnedAt = Когда банк вернул деньги
term-cause = Что произошло
term-owedAgain = Застройщик по-прежнему должен
term-accrualId = Начисление
term-cancelReason = Основание
term-report = Отчёт
term-propertyType = Тип объекта
term-rooms = Комнат
term-conditions-rooms = Комнат
term-areaTotalM2 = Площадь, м²
term-layoutId = Планировка
term-layoutGroupId = Группа планировок
term-conditions-propertyTypes = Типы объектов
term-conditions-areaFrom = Площадь от, м²
term-conditions-areaTo = Площадь до, м²
term-conditions-layoutIds = Планировки
term-conditions-layoutGroupIds = Группы планировок
