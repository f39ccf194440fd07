## In several places

enter-as-finance = Войти как финансист

## rewards/cli/commands/demo/people.rs

developers-manager = Менеджер застройщика
pins-finance-operator = Финансовый оператор PIN
agencys-head = Руководитель агентства
agent = Агент
partner = Партнёр
pins-manager = Менеджер PIN

## src/commands/demo.rs

enter-as-chief-accountant = Войти как главный бухгалтер

## src/commands/explain.rs

nothing-in-wallet-has-id = В кошельке нет ничего с идентификатором {$id}.

## src/commands/reconcile/balances.rs

reconciliation-with = сверка с файлом {$name}
