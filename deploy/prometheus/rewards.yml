# docs/rewards/runbook.md says what to do about each. Gauges come from the store, so every worker reports the same ones.
groups:
  - name: rewards
    rules:
      - alert: RewardsWorkerDown
        expr: absent(rewards_outbox_unpublished)
        for: 2m
        labels: { severity: page }
        annotations: { summary: No rewards worker is running }

      - alert: RewardsNotReady
        expr: rewards_ready == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} is not ready" }

      - alert: RewardsTopicUnsafe
        expr: max(rewards_partitions_stopped) > 0 or max(rewards_topics_compacted) > 0
        labels: { severity: page }
        annotations: { summary: "A source topic has lost unread messages, or may" }

      - alert: RewardsLagging
        expr: max(rewards_consumer_lag_seconds) > 300
        labels: { severity: page }
        annotations: { summary: Messages have been unread for over 5 minutes }

      - alert: RewardsLostSteps
        expr: max(rewards_lost_steps) > 0
        labels: { severity: page }
        annotations: { summary: The wallet has posted steps that rewards has no record of }

      - alert: RewardsWalletUnheard
        expr: max(rewards_wallet_topic_unread) > 0
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: "A worker cannot read the wallet's notifications, so orders may pay beyond a net" }

      - alert: RewardsDeadLetters
        expr: max by (code) (rewards_dead_letters_open) > 0
        labels: { severity: ticket }
        annotations: { summary: "Open dead letters with {{ $labels.code }}" }

      - alert: RewardsDealWithoutRule
        expr: sum(increase(rewards_accrual_no_rule_total[1h])) > 0
        labels: { severity: ticket }
        annotations: { summary: A deal was completed that no rule fits }

      - alert: RewardsTermsMissing
        expr: sum(increase(rewards_platform_terms_missing_total[1h])) > 0
        labels: { severity: ticket }
        annotations: { summary: An accrual was made with no platform fee }

      - alert: RewardsCancelledAfterMoney
        expr: sum(increase(rewards_cancellation_after_money_total[1h])) > 0
        labels: { severity: ticket }
        annotations: { summary: A deal was cancelled after its money had come }

      - alert: RewardsAwaitingReceipt
        expr: max(rewards_accrual_awaiting_receipt_max_age_minutes) > 30 * 24 * 60
        labels: { severity: ticket }
        annotations: { summary: A confirmed accrual has waited over 30 days for its receipt }

      - alert: RewardsOutboxErrors
        expr: sum(increase(rewards_outbox_errors_total[5m])) > 0
        labels: { severity: ticket }
        annotations: { summary: Events are delayed }

      - alert: RewardsOutboxStuck
        expr: max(rewards_outbox_unpublished) > 0 and sum(increase(rewards_outbox_published_total[5m])) == 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: Nobody is publishing the outbox }

      # deploy/reconcile-daily leaves these two.
      - alert: BalancesDisagree
        expr: pin_balances_agree == 0 or time() - pin_balances_checked_seconds > 26 * 3600
        labels: { severity: page }
        annotations: { summary: "The wallet differs from rewards, or they have not been compared for a day" }
