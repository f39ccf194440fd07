rule_files: [alerts.yml]
tests:
  - name: a healthy wallet raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="wallet-api"}', values: 1x5 0 1x14 }
      - { series: 'wallet_http_request_seconds_bucket{route="/api/v1/my/wallet", le="0.03"}', values: 0+60x30 }
      - { series: 'wallet_http_request_seconds_bucket{route="/api/v1/my/wallet", le="1"}', values: 0+60x30 }
      - { series: 'wallet_http_request_seconds_bucket{route="/api/v1/my/wallet", le="+Inf"}', values: 0+60x30 }
      - { series: wallet_journal_position, values: 1+5x20 }
      - { series: wallet_ready, values: 1x5 0 1x14 }
      - { series: wallet_partitions_stopped, values: 0x20 }
      - { series: wallet_consumer_lag_seconds, values: 299x20 }
      - { series: 'wallet_dead_letters_open{code="WALLET_UNKNOWN_ENUM"}', values: 0x20 }
      - { series: wallet_debit_uncovered_total, values: 0x20 }
      - { series: wallet_publish_errors_total, values: 0x20 }
      - { series: wallet_notifications_unpublished, values: 2x20 }
      - { series: wallet_notifications_published_total, values: 0+10x20 }
      - { series: wallet_mirror_lag, values: 0 5 0 1000-50x17 }
      - { series: wallet_mirror_stopped, values: 0x20 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: [] }

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="wallet-api"}', values: 0x20 }
      - { series: 'wallet_http_request_seconds_bucket{route="/api/v1/my/wallet", le="0.03"}', values: 0x30 }
      - { series: 'wallet_http_request_seconds_bucket{route="/api/v1/my/wallet", le="1"}', values: 0+60x30 }
      - { series: 'wallet_http_request_seconds_bucket{route="/api/v1/my/wallet", le="+Inf"}', values: 0+60x30 }
      - { series: wallet_ready, values: 0x20 }
      - { series: wallet_partitions_stopped, values: 1x20 }
      - { series: wallet_consumer_lag_seconds, values: 301x20 }
      - { series: 'wallet_dead_letters_open{code="WALLET_UNKNOWN_ENUM"}', values: 1x20 }
      - { series: wallet_debit_uncovered_total, values: 0x15 1x4 }
      - { series: wallet_publish_errors_total, values: 0+1x20 }
      - { series: wallet_notifications_unpublished, values: 2x20 }
      - { series: wallet_notifications_published_total, values: 7x20 }
      - { series: wallet_mirror_lag, values: 4x20 }
      - { series: wallet_mirror_stopped, values: 1x20 }
      - { series: wallet_topics_compacted, values: 1x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="WalletWorkerDown"}', value: 1 }
          - { labels: '{alertname="WalletNotReady"}', value: 1 }
          - { labels: '{alertname="WalletPartitionStopped"}', value: 1 }
          - { labels: '{alertname="WalletTopicCompacted"}', value: 1 }
          - { labels: '{alertname="WalletLagging"}', value: 1 }
          - { labels: '{alertname="WalletDeadLetters"}', value: 1 }
          - { labels: '{alertname="WalletDebitUncovered"}', value: 1 }
          - { labels: '{alertname="WalletPublishErrors"}', value: 1 }
          - { labels: '{alertname="WalletNotificationsStuck"}', value: 1 }
          - { labels: '{alertname="WalletMirrorLagging"}', value: 1 }
          - { labels: '{alertname="WalletMirrorStopped"}', value: 1 }
          - { labels: '{alertname="WalletApiDown"}', value: 1 }
          - { labels: '{alertname="WalletApiSlow"}', value: 1 }

  - name: what a new worker counted before its first scrape raises its alert, for a while
    interval: 1m
    input_series:
      - { series: 'up{job="wallet-api"}', values: 1x20 }
      - { series: wallet_journal_position, values: 1x20 }
      - { series: wallet_debit_uncovered_total, values: 3x20 }
      - { series: wallet_publish_errors_total, values: 3x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="WalletDebitUncovered"}', value: 1 }
          - { labels: '{alertname="WalletPublishErrors"}', value: 1 }
      - { expr: ALERTS, eval_time: 20m, exp_samples: [] }
