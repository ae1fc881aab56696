# For `hbase shell`: a table with the rows that Headway's YCSB binding expects, read from HDFS alone.
rows = Java::DevHeadwayBenchYcsb::Rows
create 'usertable', { NAME => 'f', BLOCKCACHE => false }, SPLITS => [rows.key(2000), rows.key(4000)]
table = get_table('usertable').table
(0...6000).each_slice(500) do |numbers|
  table.put(numbers.map do |number|
    key = rows.key(number)
    org.apache.hadoop.hbase.client.Put.new(key.to_java_bytes).addColumn('f'.to_java_bytes, 'field0'.to_java_bytes, rows.value(key))
  end)
end
flush 'usertable'
count 'usertable', INTERVAL => 10_000, CACHE => 1000
exit
