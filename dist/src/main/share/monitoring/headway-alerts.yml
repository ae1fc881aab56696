# Prometheus alert rules for Headway. They need the DataNodes' /prom pages to be scraped, and the
# RegionServers' /prometheus, by jobs whose names have "datanode" and "regionserver" in them.
groups:
  - name: headway
    rules:
      # A node that is not scraped can fire none of the other alerts.
      - alert: HeadwayScrapeFailing
        expr: >
          up{job=~"(?i).*(datanode|regionserver).*"} == 0
          or (up == 0 and on (instance) last_over_time(headway_faults[1d]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped. If it runs, set hadoop.prometheus.endpoint.enabled, and with SPNEGO add /prom to hadoop.http.authentication.kerberos.endpoint.whitelist."

      - alert: HeadwayNoMetrics
        expr: absent(headway_faults)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "No DataNode's Headway metrics arrive. Check Prometheus's targets, and run headway status."

      - alert: HeadwayRegionServerMissing
        expr: >
          up{job=~"(?i).*regionserver.*"} == 1
          unless on (instance) headway_region_server_held_calls_total
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The RegionServer {{ $labels.instance }} has no agent, so its reads are not protected. Add Headway's share/hbase-env.sh to its own, and restart it."

      - alert: HeadwayHighRefused
        expr: max by (instance) (headway_status_problems{kind="high_refused"}) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses high to HBase. headway status names the user: add it to headway.acl.high."

      - alert: HeadwayMarksMissing
        expr: max by (instance) (headway_status_problems{kind="marks_missing"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A user's marks never arrive at {{ $labels.instance }}. headway status names it: give it the agent, or take it out of headway.acl.short.circuit."

      - alert: HeadwaySettingWithoutEffect
        expr: max by (instance) (headway_status_problems{kind="setting_without_effect"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A setting has no effect on {{ $labels.instance }}. headway status names the key, and what it needs."

      # A rule is in use if it has matched on any node.
      - alert: HeadwayRuleUnmatched
        expr: >
          count by (job, pattern) (headway_rule_unmatched)
          == on (job) group_left count by (job) (headway_mode_active{mode!="off"} == 1)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The rule for {{ $labels.pattern }} matches nobody. Mend it as headway status says, or raise headway.shares.patience."

      - alert: HeadwayJobsUnvouched
        expr: count by (job) (headway_status_warnings{kind="jobs_unvouched"} > 0)
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "Nobody vouches for jobs, so they have no name or queue. Make headway.jobs.folder, as headway status says."

      - alert: HeadwayMissing
        expr: >
          group by (instance) (jvm_metrics_mem_heap_used_m{processname="DataNode"})
          unless on (instance) headway_faults
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} runs without Headway. Run headway doctor there."

      - alert: HeadwayNotOn
        expr: max by (instance, mode) (headway_mode_active{mode!="on"}) == 1
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} is in the mode {{ $labels.mode }}, and protects no reads."

      - alert: HeadwayDiskAbandoned
        expr: max by (instance, disk) (headway_disk_abandoned) == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "A fault has stopped the scheduling of {{ $labels.disk }} on {{ $labels.instance }}. See the log."

      # A mean, so that a disk that comes and goes counts too.
      - alert: HeadwaySlowDisk
        expr: max by (instance, disk) (avg_over_time(headway_disk_slow[5m])) >= 0.2
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.disk }} on {{ $labels.instance }} is slow or frozen. Check it with smartctl -a and dmesg."

      - alert: HeadwayFaults
        expr: sum by (instance) (increase(headway_faults[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Headway has met faults on {{ $labels.instance }}. headway status gives the reasons."

      # A few slow reads on a quiet node are no news, hence the least rate of one a minute.
      - alert: HeadwaySlowHighReads
        expr: >
          (sum by (instance) (rate(headway_slow_high_reads[5m])) > 1 / 60)
          / (sum by (instance) (
              rate(headway_kernel_reads[5m]) + rate(headway_sgio_reads[5m]) + rate(headway_plain_reads[5m])
            ) > 0)
          > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of high reads are slow on {{ $labels.instance }}. Its log says who held the disk."

      # A mean, so that a program that works in bursts counts too.
      - alert: HeadwayOutsideIo
        expr: max by (instance, disk) (avg_over_time(headway_disk_outside_delays_high_reads[5m])) >= 0.4
        labels: {severity: warning}
        annotations:
          summary: "I/O from outside delays high reads on {{ $labels.disk }} of {{ $labels.instance }}. headway status names the programs: start them with headway run."

      - alert: HeadwayObjectiveMissed
        expr: max by (instance, disk) (avg_over_time(headway_disk_objectives_missed[10m])) >= 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A latency objective is not met on {{ $labels.disk }} of {{ $labels.instance }}. headway status names the cause, and what would help."

      - alert: HeadwayClaimsDenied
        expr: sum by (instance) (rate(headway_denied_high[5m]) + rate(headway_denied_tenants[5m])) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "The ACLs of {{ $labels.instance }} are refusing claims. Check headway.acl.high and headway.acl.tenant."

      - alert: HeadwayChangeRefused
        expr: max by (instance) (headway_settings_refused) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has refused a bad setting. See headway status."
