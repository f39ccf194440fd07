# docs/runbook.md says what to do about each. Gauges come from the store, so every worker reports the same ones.
# `increase` misses what a counter held when it was first scraped, so a series that is new counts whole.
groups:
  - name: wallet
    rules:
      - alert: WalletWorkerDown
        expr: absent(wallet_journal_position)
        for: 2m
        labels: { severity: page }
        annotations: { summary: No worker is running }

      - alert: WalletApiDown
        expr: absent(up{job="wallet-api"} == 1)
        for: 2m
        labels: { severity: page }
        annotations: { summary: No API server answers }

      - alert: WalletApiSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(wallet_http_request_seconds_bucket{route=~"/api/v1/(my|agency)/.*"}[10m]))) > 0.3
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: Holders wait over 300 ms for one answer in twenty }

      - alert: WalletNotReady
        expr: wallet_ready == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} is not ready" }

      - alert: WalletPartitionStopped
        expr: max(wallet_partitions_stopped) > 0
        labels: { severity: page }
        annotations: { summary: A topic was made anew or lost unread messages }

      - alert: WalletTopicCompacted
        expr: max(wallet_topics_compacted) > 0
        labels: { severity: page }
        annotations: { summary: A source topic is compacted and may lose messages unread }

      - alert: WalletLagging
        expr: max(wallet_consumer_lag_seconds) > 300
        labels: { severity: page }
        annotations: { summary: Messages have been unread for over 5 minutes }

      - alert: WalletDeadLetters
        expr: max by (code) (wallet_dead_letters_open{code!="WALLET_BALANCE_NEGATIVE_FORBIDDEN"}) > 0
        labels: { severity: ticket }
        annotations: { summary: "Open dead letters with {{ $labels.code }}" }

      - alert: WalletDebitUncovered
        expr: >
          max(wallet_dead_letters_open{code="WALLET_BALANCE_NEGATIVE_FORBIDDEN"}) > 0
          or sum(increase(wallet_debit_uncovered_total[15m]) > 0
          or wallet_debit_uncovered_total > 0 unless wallet_debit_uncovered_total offset 15m)
        labels: { severity: page }
        annotations: { summary: Rewards took out money that the wallet does not hold }

      - alert: WalletPublishErrors
        expr: >
          sum(increase(wallet_publish_errors_total[5m]) > 0
          or wallet_publish_errors_total > 0 unless wallet_publish_errors_total offset 5m)
        labels: { severity: ticket }
        annotations: { summary: Notifications or dead-letter copies are delayed }

      - alert: WalletNotificationsStuck
        expr: max(wallet_notifications_unpublished) > 0 and sum(increase(wallet_notifications_published_total[5m])) == 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: Nobody is publishing notifications }

      - alert: WalletMirrorLagging
        expr: min(min_over_time(wallet_mirror_lag[5m])) > 0 and max(deriv(wallet_mirror_lag[5m])) >= 0
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: The KurrentDB mirror is behind and not catching up }

      - alert: WalletMirrorStopped
        expr: max(wallet_mirror_stopped) > 0
        labels: { severity: page }
        annotations: { summary: "The KurrentDB stream has diverged, or was truncated or deleted" }
