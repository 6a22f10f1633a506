# For promtool. Each case has a time at which its alert is quiet, and one at which it fires.
rule_files: [rules.yaml]
tests:
- interval: 1m
  input_series:
  - series: 'opensearch_cluster_status{namespace="shop",cluster="catalog"}'
    values: 0x10
  - series: 'opensearch_cluster_status{namespace="bank",cluster="catalog"}'
    values: 0x60
  alert_rule_test:
  - {eval_time: 20m, alertname: OpenSearchUnreachable}
  - eval_time: 40m
    alertname: OpenSearchUnreachable
    exp_alerts:
    - exp_labels: {severity: critical, namespace: shop, opensearch_cluster: catalog}
      exp_annotations:
        summary: No node can be scraped.
        runbook_url: https://runbook.test#opensearchunreachable
- interval: 1m
  input_series:
  - series: 'opensearch_cluster_status{namespace="shop",cluster="catalog",pod="a"}'
    values: 0x20 2x20
  - series: 'opensearch_cluster_status{namespace="shop",cluster="catalog",pod="b"}'
    values: 0x20 2x20
  - series: 'opensearch_cluster_status{namespace="bank",cluster="catalog"}'
    values: 2x40
  alert_rule_test:
  - {eval_time: 20m, alertname: OpenSearchHealthRed}
  - eval_time: 30m
    alertname: OpenSearchHealthRed
    exp_alerts:
    - exp_labels: {severity: critical, namespace: shop, opensearch_cluster: catalog}
      exp_annotations:
        summary: A primary shard is unassigned.
        runbook_url: https://runbook.test#opensearchhealthred
- interval: 1m
  input_series:
  - series: 'opensearch_cluster_status{namespace="shop",cluster="catalog"}'
    values: 1x80
  alert_rule_test:
  - {eval_time: 50m, alertname: OpenSearchHealthYellow}
  - eval_time: 70m
    alertname: OpenSearchHealthYellow
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, opensearch_cluster: catalog}
      exp_annotations:
        summary: A replica has been unassigned for an hour.
        runbook_url: https://runbook.test#opensearchhealthyellow
- interval: 1m
  input_series:
  - series: 'opensearch_cluster_nodes_number{namespace="shop",cluster="catalog"}'
    values: 3x20 2x30
  alert_rule_test:
  - {eval_time: 30m, alertname: OpenSearchNodesMissing}
  - eval_time: 45m
    alertname: OpenSearchNodesMissing
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, opensearch_cluster: catalog}
      exp_annotations:
        summary: Only 2 nodes have joined.
        runbook_url: https://runbook.test#opensearchnodesmissing
- interval: 1m
  input_series:
  - series: 'opensearch_fs_total_total_bytes{namespace="shop",cluster="catalog",node="a"}'
    values: 100x60
  - series: 'opensearch_fs_total_available_bytes{namespace="shop",cluster="catalog",node="a"}'
    values: 35x20 25x40
  - series: 'opensearch_fs_total_total_bytes{namespace="shop",cluster="catalog",node="b"}'
    values: 100x60
  - series: 'opensearch_fs_total_available_bytes{namespace="shop",cluster="catalog",node="b"}'
    values: 90x60
  - series: 'opensearch_cluster_routing_allocation_disk_watermark_low_pct{namespace="shop",cluster="catalog"}'
    values: 70x60
  alert_rule_test:
  - {eval_time: 20m, alertname: OpenSearchDiskLowWatermark}
  - eval_time: 45m
    alertname: OpenSearchDiskLowWatermark
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, opensearch_cluster: catalog, node: a}
      exp_annotations:
        summary: a takes no more shards.
        runbook_url: https://runbook.test#opensearchdisklowwatermark
- interval: 1m
  input_series:
  - series: 'opensearch_fs_total_total_bytes{namespace="shop",cluster="catalog",node="a"}'
    values: 100x60
  - series: 'opensearch_fs_total_available_bytes{namespace="shop",cluster="catalog",node="a"}'
    values: 12x20 8x40
  - series: 'opensearch_fs_total_total_bytes{namespace="shop",cluster="catalog",node="b"}'
    values: 100x60
  - series: 'opensearch_fs_total_available_bytes{namespace="shop",cluster="catalog",node="b"}'
    values: 90x60
  alert_rule_test:
  - {eval_time: 20m, alertname: OpenSearchDiskHighWatermark}
  - eval_time: 30m
    alertname: OpenSearchDiskHighWatermark
    exp_alerts:
    - exp_labels: {severity: critical, namespace: shop, opensearch_cluster: catalog, node: a}
      exp_annotations:
        summary: a will soon block writes.
        runbook_url: https://runbook.test#opensearchdiskhighwatermark
- interval: 1m
  input_series:
  - series: 'opensearch_jvm_mem_heap_used_percent{namespace="shop",cluster="catalog",node="a"}'
    values: 95x10 60x10 95x30
  alert_rule_test:
  - {eval_time: 20m, alertname: OpenSearchHeapPressure}
  - eval_time: 45m
    alertname: OpenSearchHeapPressure
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, opensearch_cluster: catalog, node: a}
      exp_annotations:
        summary: a is short of heap.
        runbook_url: https://runbook.test#opensearchheappressure
- interval: 1m
  input_series: []
  alert_rule_test:
  - {eval_time: 2h, alertname: OpenSearchCertificateExpiring}
  - eval_time: 150m
    alertname: OpenSearchCertificateExpiring
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, opensearch_cluster: catalog, secret: catalog-http-cert}
      exp_annotations:
        summary: The certificate in Secret catalog-http-cert expires at 1970-01-15T02:00:00Z.
        runbook_url: https://runbook.test#opensearchcertificateexpiring
- interval: 1m
  input_series:
  - series: 'kube_cronjob_created{namespace="shop",cronjob="catalog-snapshot"}'
    values: 0x300
  - series: 'kube_cronjob_status_last_successful_time{namespace="shop",cronjob="catalog-snapshot"}'
    values: 3600x300
  alert_rule_test:
  - {eval_time: 4h, alertname: OpenSearchBackupStale}
  - eval_time: 5h
    alertname: OpenSearchBackupStale
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, opensearch_cluster: catalog}
      exp_annotations:
        summary: No scheduled snapshot has succeeded for 4h 0m 0s.
        runbook_url: https://runbook.test#opensearchbackupstale
- interval: 1m
  input_series:
  - series: 'kube_cronjob_created{namespace="shop",cronjob="catalog-snapshot"}'
    values: 0x300
  alert_rule_test:
  - {eval_time: 3h, alertname: OpenSearchBackupStale}
  - eval_time: 4h
    alertname: OpenSearchBackupStale
    exp_alerts:
    - exp_labels: {severity: warning, namespace: shop, opensearch_cluster: catalog}
      exp_annotations:
        summary: No scheduled snapshot has succeeded for 4h 0m 0s.
        runbook_url: https://runbook.test#opensearchbackupstale
