rule_files: [rewards.yml]
tests:
  - name: a healthy service raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="rewards-api"}', values: 1x20 }
      - { series: 'rewards_http_request_seconds_bucket{route="/api/v1/rewards/internal/commission", le="0.03"}', values: 0+60x30 }
      - { series: 'rewards_http_request_seconds_bucket{route="/api/v1/rewards/internal/commission", le="1"}', values: 0+60x30 }
      - { series: 'rewards_http_request_seconds_bucket{route="/api/v1/rewards/internal/commission", le="+Inf"}', values: 0+60x30 }
      - { series: rewards_ready, values: 1x5 0 1x14 }
      - { series: rewards_partitions_stopped, values: 0x20 }
      - { series: rewards_consumer_lag_seconds, values: 59x20 }
      - { series: 'rewards_dead_letters_open{code="REWARDS_MALFORMED_MESSAGE"}', values: 0x20 }
      - { series: rewards_deals_without_rule, values: 0x20 }
      - { series: rewards_accrual_awaiting_receipt_max_age_minutes, values: 43000+1x20 }
      - { series: rewards_outbox_unpublished, values: 2x20 }
      - { series: rewards_outbox_published_total, values: 0+10x20 }
      - { series: rewards_lost_steps, values: 0x20 }
      - { series: rewards_wallet_topic_unread, values: 1x2 0x17 }
      - { series: pin_balances_agree, values: 1x20 }
      - { series: pin_balances_checked_seconds, values: 0x20 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: [] }

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="rewards-api"}', values: 0x20 }
      - { series: 'rewards_http_request_seconds_bucket{route="/api/v1/rewards/internal/commission", le="0.03"}', values: 0x30 }
      - { series: 'rewards_http_request_seconds_bucket{route="/api/v1/rewards/internal/commission", le="1"}', values: 0+60x30 }
      - { series: 'rewards_http_request_seconds_bucket{route="/api/v1/rewards/internal/commission", le="+Inf"}', values: 0+60x30 }
      - { series: rewards_topics_unfit, values: 1x20 }
      - { series: rewards_ready, values: 0x20 }
      - { series: rewards_partitions_stopped, values: 0x20 }
      - { series: rewards_topics_compacted, values: 1x20 }
      - { series: rewards_consumer_lag_seconds, values: 301x20 }
      - { series: 'rewards_dead_letters_open{code="REWARDS_MALFORMED_MESSAGE"}', values: 1x20 }
      - { series: rewards_deals_without_rule, values: 1x20 }
      - { series: rewards_accruals_without_terms, values: 1x20 }
      - { series: rewards_shares_cancelled_after_money, values: 1x20 }
      - { series: rewards_accrual_awaiting_receipt_max_age_minutes, values: 43190+1x20 }
      - { series: rewards_outbox_errors_total, values: 0+1x20 }
      - { series: rewards_outbox_unpublished, values: 2x20 }
      - { series: rewards_outbox_published_total, values: 7x20 }
      - { series: rewards_lost_steps, values: 1x20 }
      - { series: rewards_wallet_topic_unread, values: 1x20 }
      - { series: pin_balances_agree, values: 0x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="RewardsApiDown"}', value: 1 }
          - { labels: '{alertname="RewardsApiSlow"}', value: 1 }
          - { labels: '{alertname="RewardsCatalogueSlow"}', value: 1 }
          - { labels: '{alertname="RewardsNotReady"}', value: 1 }
          - { labels: '{alertname="RewardsTopicUnsafe"}', value: 1 }
          - { labels: '{alertname="RewardsTopicUnfit"}', value: 1 }
          - { labels: '{alertname="RewardsDealsLate"}', value: 1 }
          - { labels: '{alertname="RewardsLagging"}', value: 1 }
          - { labels: '{alertname="RewardsLostSteps"}', value: 1 }
          - { labels: '{alertname="RewardsWalletUnheard"}', value: 1 }
          - { labels: '{alertname="RewardsDeadLetters"}', value: 1 }
          - { labels: '{alertname="RewardsDealWithoutRule"}', value: 1 }
          - { labels: '{alertname="RewardsTermsMissing"}', value: 1 }
          - { labels: '{alertname="RewardsCancelledAfterMoney"}', value: 1 }
          - { labels: '{alertname="RewardsAwaitingReceipt"}', value: 1 }
          - { labels: '{alertname="RewardsOutboxErrors"}', value: 1 }
          - { labels: '{alertname="RewardsOutboxStuck"}', value: 1 }
          - { labels: '{alertname="BalancesDisagree"}', value: 1 }

  - name: nothing that reports raises its alerts
    interval: 1m
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 27h
        exp_samples:
          - { labels: '{alertname="RewardsWorkerDown"}', value: 1 }
          - { labels: '{alertname="RewardsApiDown"}', value: 1 }
          - { labels: '{alertname="BalancesNeverCompared"}', value: 1 }
