apiVersion: 1
providers:
  - name: wallet
    type: file
    options:
      path: /etc/grafana/dashboards
