## src/directory.rs

row-has-same-id-with-other = тот же идентификатор с другими данными в строке {$first}
it-has-no-rows-under = под заголовком нет строк

## src/exports.rs

file-is-no-longer-kept = файл больше не хранится; сформируйте отчёт заново

## src/letters/mod.rs

letter-is-no-conflict-about = сообщение {$id} не является противоречием по сделке
letter-is = сообщение {$id} уже закрыто

## src/reports.rs

deals = Сделки
agent = Агент
deal = Сделка
developer = Застройщик
completed = Завершена
status = Статус
pool = Пул
agencys-share = Доля агентства
agents-share = Доля агента
agents-name = Имя агента
developers-name = Название застройщика
pools-by-agent = Пулы по агентам
accruals = Начислений
pending-confirmation = Ожидает подтверждения
confirmed = Подтверждено
money-received = Деньги получены
paid = Выплачено
referrals = Реферальные начисления
partner = Партнёр
rate-percent = Ставка, %
amount = Сумма
partners-name = Имя партнёра
referrals-by-partner = Начисления по партнёрам
reports-referrals = Начислений
pending = Ожидает денег
approved = Одобрено
period = Период
deals-completed-from = Сделки, завершённые с
to = По
made = Сформирован
period-has-more-than-rows = за период больше {$most} строк; выберите период короче
cancelled = Отменено

## src/repricing.rs

deal-still-earns-no-commission = по сделке {$id} комиссии по-прежнему нет: {$why}

## src/work.rs

id-is-that-of-something = идентификатор {$id} уже занят
