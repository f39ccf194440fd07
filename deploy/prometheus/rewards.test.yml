rule_files: [rewards.yml]
tests:
  - name: a healthy service raises nothing
    interval: 1m
    input_series:
      - { series: rewards_ready, values: 1x5 0 1x14 }
      - { series: rewards_partitions_stopped, values: 0x20 }
      - { series: rewards_consumer_lag_seconds, values: 299x20 }
      - { series: 'rewards_dead_letters_open{code="REWARDS_MALFORMED_MESSAGE"}', values: 0x20 }
      - { series: rewards_accrual_no_rule_total, values: 3x20 }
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
      - { series: rewards_ready, values: 0x20 }
      - { series: rewards_partitions_stopped, values: 0x20 }
      - { series: rewards_topics_compacted, values: 1x20 }
      - { series: rewards_consumer_lag_seconds, values: 301x20 }
      - { series: 'rewards_dead_letters_open{code="REWARDS_MALFORMED_MESSAGE"}', values: 1x20 }
      - { series: rewards_accrual_no_rule_total, values: 0x15 1x4 }
      - { series: rewards_platform_terms_missing_total, values: 0x15 1x4 }
      - { series: rewards_cancellation_after_money_total, values: 0x15 1x4 }
      - { series: rewards_accrual_awaiting_receipt_max_age_minutes, values: 43190+1x20 }
      - { series: rewards_outbox_errors_total, values: 0+1x20 }
      - { series: rewards_outbox_unpublished, values: 2x20 }
      - { series: rewards_outbox_published_total, values: 7x20 }
      - { series: rewards_lost_steps, values: 1x20 }
      - { series: rewards_wallet_topic_unread, values: 1x20 }
      - { series: pin_balances_agree, values: 0x20 }
    promql_expr_test:
      - { expr: 'count(ALERTS{alertstate="firing"})', eval_time: 20m, exp_samples: [{ labels: "{}", value: 13 }] }

  - name: no worker raises its alert
    interval: 1m
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="RewardsWorkerDown"}', value: 1 }]
