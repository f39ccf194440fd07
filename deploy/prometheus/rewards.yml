# docs/rewards/runbook.md says what to do about each. Gauges come from the store, so every worker reports the same ones.
# `increase` misses what a counter held when it was first scraped, so a series that is new counts whole.
groups:
  - name: rewards
    rules:
      - alert: RewardsWorkerDown
        expr: absent(rewards_outbox_unpublished)
        for: 2m
        labels: { severity: page }
        annotations: { summary: No rewards worker is running }

      - alert: RewardsApiDown
        expr: absent(up{job="rewards-api"} == 1)
        for: 2m
        labels: { severity: page }
        annotations: { summary: No API server of rewards answers }

      - alert: RewardsApiSlow
        expr: >
          histogram_quantile(0.95, sum by (le) (rate(rewards_http_request_seconds_bucket{route=~"/api/.*", route!~".*/downloads/.*"}[10m])))
          > 0.3
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: One answer in twenty takes over 300 ms }

      - alert: RewardsCatalogueSlow
        expr: >
          histogram_quantile(0.95, sum by (le) (rate(rewards_http_request_seconds_bucket{route="/api/v1/rewards/internal/commission"}[10m])))
          > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: One quote in twenty takes over 100 ms }

      - alert: RewardsNotReady
        expr: rewards_ready == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} is not ready" }

      - alert: RewardsTopicUnsafe
        expr: max(rewards_partitions_stopped) > 0 or max(rewards_topics_compacted) > 0
        labels: { severity: page }
        annotations: { summary: "A source topic has lost unread messages, or may" }

      - alert: RewardsTopicUnfit
        expr: max(rewards_topics_unfit) > 0
        labels: { severity: ticket }
        annotations: { summary: A topic would refuse or lose an event }

      - alert: RewardsDealsLate
        expr: max(rewards_consumer_lag_seconds) > 60
        for: 2m
        labels: { severity: ticket }
        annotations: { summary: Messages have been unread for over a minute }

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
        expr: max(rewards_deals_without_rule) > 0
        labels: { severity: ticket }
        annotations: { summary: A deal was completed that no rule fits }

      - alert: RewardsTermsMissing
        expr: max(rewards_accruals_without_terms) > 0
        labels: { severity: ticket }
        annotations: { summary: An accrual was made with no platform fee }

      - alert: RewardsCancelledAfterMoney
        expr: max(rewards_shares_cancelled_after_money) > 0
        labels: { severity: ticket }
        annotations: { summary: A deal was cancelled after its money had come }

      - alert: RewardsAwaitingReceipt
        expr: max(rewards_accrual_awaiting_receipt_max_age_minutes) > 30 * 24 * 60
        labels: { severity: ticket }
        annotations: { summary: A confirmed accrual has waited over 30 days for its receipt }

      - alert: RewardsOutboxErrors
        expr: >
          sum(increase(rewards_outbox_errors_total[5m]) > 0
          or rewards_outbox_errors_total > 0 unless rewards_outbox_errors_total offset 5m)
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

      - alert: BalancesNeverCompared
        expr: absent(pin_balances_agree)
        for: 26h
        labels: { severity: ticket }
        annotations: { summary: The daily comparison leaves no verdict }
