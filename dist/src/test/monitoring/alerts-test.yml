# For promtool test rules: each alert fires for the node that has its trouble, and for no other.
rule_files: [../../main/share/monitoring/headway-alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'jvm_metrics_mem_heap_used_m{instance="good",processname="DataNode"}', values: 9+0x70}
      - {series: 'jvm_metrics_mem_heap_used_m{instance="namenode",processname="NameNode"}', values: 9+0x70}
      - {series: 'jvm_metrics_mem_heap_used_m{instance="stock",processname="DataNode"}', values: 9+0x70}
      - {series: 'headway_faults{instance="good"}', values: 3+0x70}
      - {series: 'headway_mode_active{instance="good",mode="on"}', values: 1+0x70}
      - {series: 'headway_mode_active{instance="good",mode="off"}', values: 0+0x70}
      - {series: 'headway_disk_abandoned{instance="good",disk="sda"}', values: 0+0x70}
      - {series: 'headway_slow_high_reads{instance="good"}', values: 0+4x70}
      - {series: 'headway_kernel_reads{instance="good"}', values: 0+50x70}
      - {series: 'headway_sgio_reads{instance="good"}', values: 0+0x70}
      - {series: 'headway_plain_reads{instance="good"}', values: 0+50x70}
      - {series: 'headway_denied_high{instance="good"}', values: 7+0x70}
      - {series: 'headway_denied_tenants{instance="good"}', values: 0+0x70}
      - {series: 'headway_settings_refused{instance="good"}', values: 0+0x70}
      - {series: 'headway_disk_outside_delays_high_reads{instance="good",disk="sda"}', values: 0+0x62 1 0+0x6}
      - {series: 'headway_disk_outside_delays_high_reads{instance="bad",disk="sda"}', values: 1+0x70}
      - {series: 'headway_disk_objectives_missed{instance="good",disk="sda"}', values: 0+0x55 1 1 0+0x12}
      - {series: 'headway_disk_objectives_missed{instance="bad",disk="sda"}', values: 1+0x70}
      - {series: 'headway_disk_slow{instance="good",disk="sda"}', values: 0+0x30 1 0+0x38}
      - {series: 'headway_disk_slow{instance="bad",disk="sda"}', values: 1+0x70}
      - {series: 'headway_faults{instance="bad"}', values: 0+1x70}
      - {series: 'headway_mode_active{instance="bad",mode="off"}', values: 1+0x70}
      - {series: 'headway_disk_abandoned{instance="bad",disk="sda"}', values: 1+0x70}
      - {series: 'headway_slow_high_reads{instance="bad"}', values: 0+6x70}
      - {series: 'headway_kernel_reads{instance="bad"}', values: 0+0x70}
      - {series: 'headway_sgio_reads{instance="bad"}', values: 0+0x70}
      - {series: 'headway_plain_reads{instance="bad"}', values: 0+100x70}
      - {series: 'headway_denied_high{instance="bad"}', values: 0+0x70}
      - {series: 'headway_denied_tenants{instance="bad"}', values: 0+1x70}
      - {series: 'headway_settings_refused{instance="bad"}', values: 1+0x70}
      - {series: 'up{instance="good",job="datanode"}', values: 1+0x70}
      - {series: 'up{instance="refusing",job="hdfs-DataNodes"}', values: 0+0x70}
      - {series: 'up{instance="gone",job="hadoop"}', values: 0+0x70}
      - {series: 'up{instance="printer",job="office"}', values: 0+0x70}
      - {series: 'up{instance="rs",job="regionserver"}', values: 1+0x70}
      - {series: 'up{instance="stock-rs",job="regionserver"}', values: 1+0x70}
      - {series: 'headway_region_server_held_calls_total{instance="rs"}', values: 0+0x70}
      - {series: 'headway_status_problems{instance="good",kind="high_refused"}', values: 0+0x70}
      - {series: 'headway_status_problems{instance="bad",kind="high_refused"}', values: 1+0x70}
      - {series: 'headway_status_problems{instance="good",kind="marks_missing"}', values: 0+0x70}
      - {series: 'headway_status_problems{instance="bad",kind="marks_missing"}', values: 1+0x70}
      - {series: 'headway_status_problems{instance="good",kind="setting_without_effect"}', values: 0+0x70}
      - {series: 'headway_status_problems{instance="bad",kind="setting_without_effect"}', values: 1+0x70}
      - {series: 'headway_status_warnings{instance="bad",kind="jobs_unvouched"}', values: 1+0x70}
      - {series: 'headway_faults{instance="gone"}', values: 0 0}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="HeadwayScrapeFailing",instance="refusing"}', value: 1}
          - {labels: '{alertname="HeadwayScrapeFailing",instance="gone"}', value: 1}
          - {labels: '{alertname="HeadwayRegionServerMissing",instance="stock-rs"}', value: 1}
          - {labels: '{alertname="HeadwayHighRefused",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayMarksMissing",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwaySettingWithoutEffect",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayJobsUnvouched"}', value: 1}
          - {labels: '{alertname="HeadwayMissing",instance="stock"}', value: 1}
          - {labels: '{alertname="HeadwayNotOn",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayDiskAbandoned",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwaySlowDisk",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayFaults",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwaySlowHighReads",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayOutsideIo",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayObjectiveMissed",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayClaimsDenied",instance="bad"}', value: 1}
          - {labels: '{alertname="HeadwayChangeRefused",instance="bad"}', value: 1}
  - interval: 1m
    input_series:
      - {series: 'headway_mode_active{job="dn",instance="a",mode="on"}', values: 1+0x70}
      - {series: 'headway_mode_active{job="dn",instance="b",mode="on"}', values: 1+0x70}
      - {series: 'headway_rule_unmatched{job="dn",instance="a",pattern="typo"}', values: 1+0x70}
      - {series: 'headway_rule_unmatched{job="dn",instance="b",pattern="typo"}', values: 1+0x70}
      - {series: 'headway_rule_unmatched{job="dn",instance="a",pattern="on-b"}', values: 1+0x70}
    promql_expr_test:
      - expr: count by (alertname, pattern) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="HeadwayRuleUnmatched",pattern="typo"}', value: 1}
          - {labels: '{alertname="HeadwayNoMetrics"}', value: 1}
