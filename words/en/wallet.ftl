## In several places

enter-as-finance = Enter as finance

## rewards/cli/commands/demo/people.rs

developers-manager = The developer’s manager
pins-finance-operator = PIN’s finance operator
agencys-head = The agency’s head
agent = The agent
partner = The partner
pins-manager = PIN’s manager

## src/commands/demo.rs

enter-as-chief-accountant = Enter as the chief accountant

## src/commands/explain.rs

nothing-in-wallet-has-id = Nothing in the wallet has the id {$id}.

## src/commands/reconcile/balances.rs

reconciliation-with = reconciliation with {$name}
