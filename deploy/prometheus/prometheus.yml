global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml
  - rewards.yml

scrape_configs:
  # By DNS, so that each replica of `--scale worker=N` is a target.
  - job_name: wallet-worker
    dns_sd_configs:
      - { names: [worker], type: A, port: 9090 }

  - job_name: wallet-api
    static_configs:
      - targets: ["api:8080"]

  - job_name: rewards-worker
    dns_sd_configs:
      - { names: [rewards-worker], type: A, port: 9090 }

  - job_name: rewards-api
    static_configs:
      - targets: ["rewards-api:8080"]

  # The verdict of reconcile-daily.
  - job_name: balances
    static_configs:
      - targets: ["verdict:9100"]
