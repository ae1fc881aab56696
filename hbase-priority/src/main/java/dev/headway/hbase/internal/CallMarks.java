package dev.headway.hbase.internal;

import dev.headway.client.internal.settings.ClientSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.regionserver.OnlineRegions;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.MutationProto;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.NameBytesPair;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.RegionSpecifier;
import org.jspecify.annotations.Nullable;

/** The mark of a call that no handler has taken yet, from its request as it came. */
final class CallMarks {
  /** How many of a batch's operations are looked at. The rest are taken to be like those. */
  static final int MOST_ACTIONS = 256;

  private final OnlineRegions regions;
  private final Caller caller;

  private CallMarks(OnlineRegions regions, Caller caller) {
    this.regions = regions;
    this.caller = caller;
  }

  /**
   * The mark of a Get, a Scan that opens its scanner, or a mutation that reads its row. A batch has
   * that of its least urgent read, as it holds its handler until that one ends.
   *
   * <p>It does no I/O. Where an ACL names groups, a new user's first calls wait up to 250 ms.
   *
   * @return null for any other call, such as a Put or a scanner's next rows. Null too for one that
   *     its handler will refuse at once, for a bad attribute or a region that is not here
   */
  static @Nullable Mark of(RpcCall call, OnlineRegions regions) {
    return of(call.getParam(), Caller.of(call), regions);
  }

  static @Nullable Mark of(@Nullable Object request, Caller caller, OnlineRegions regions) {
    CallMarks marks = new CallMarks(regions, caller);
    if (request instanceof ClientProtos.GetRequest) {
      ClientProtos.GetRequest get = (ClientProtos.GetRequest) request;
      return marks.ofGet(marks.tableOf(get.getRegion()), get.getGet());
    }
    if (request instanceof ClientProtos.ScanRequest) {
      return marks.ofScan((ClientProtos.ScanRequest) request);
    }
    if (request instanceof ClientProtos.MutateRequest) {
      ClientProtos.MutateRequest mutate = (ClientProtos.MutateRequest) request;
      return RequestHooks.reads(mutate.getMutation(), mutate.hasCondition())
          ? marks.ofMutation(marks.tableOf(mutate.getRegion()), mutate.getMutation())
          : null;
    }
    return request instanceof ClientProtos.MultiRequest
        ? marks.ofBatch((ClientProtos.MultiRequest) request)
        : null;
  }

  private @Nullable Mark ofBatch(ClientProtos.MultiRequest batch) {
    Mark least = null;
    int left = MOST_ACTIONS;
    for (ClientProtos.RegionAction inRegion : batch.getRegionActionList()) {
      TablePriority table = tableOf(inRegion.getRegion());
      for (ClientProtos.Action action : inRegion.getActionList()) {
        Mark mark = null;
        if (action.hasGet()) {
          mark = ofGet(table, action.getGet());
        } else if (action.hasMutation()
            && RequestHooks.reads(action.getMutation(), inRegion.hasCondition())) {
          mark = ofMutation(table, action.getMutation());
        }
        if (mark != null && (least == null || mark.priority().compareTo(least.priority()) > 0)) {
          least = mark;
        }
        if (--left == 0) {
          return least;
        }
      }
    }
    return least;
  }

  private @Nullable Mark ofGet(@Nullable TablePriority table, ClientProtos.Get get) {
    return mark(table, get.getAttributeList(), () -> familiesOf(get.getColumnList()));
  }

  private @Nullable Mark ofScan(ClientProtos.ScanRequest request) {
    if (request.hasScannerId() || !request.hasScan()) {
      return null;
    }
    ClientProtos.Scan scan = request.getScan();
    return mark(
        tableOf(request.getRegion()),
        scan.getAttributeList(),
        () -> familiesOf(scan.getColumnList()));
  }

  /** Its cells mostly travel outside the request, so it is taken to read every family. */
  private @Nullable Mark ofMutation(@Nullable TablePriority table, MutationProto mutation) {
    return mark(table, mutation.getAttributeList(), Collections::emptyList);
  }

  private @Nullable Mark mark(
      @Nullable TablePriority table,
      List<NameBytesPair> attributes,
      Supplier<Collection<byte[]>> families) {
    Map<String, byte[]> ours = attributes.isEmpty() ? Collections.emptyMap() : new HashMap<>();
    for (NameBytesPair attribute : attributes) {
      if (ClientSettings.isOurs(attribute.getName())) {
        ours.put(attribute.getName(), attribute.getValue().toByteArray());
      }
    }
    try {
      return table == null ? null : table.markOf(ours, families, caller);
    } catch (DoNotRetryIOException forTheHandlerToThrow) {
      return null;
    }
  }

  private @Nullable TablePriority tableOf(RegionSpecifier region) {
    String encoded = RegionInfo.encodeRegionName(region.getValue().toByteArray());
    return Regions.priorityOf(regions.getRegion(encoded));
  }

  private static Collection<byte[]> familiesOf(List<ClientProtos.Column> columns) {
    List<byte[]> families = new ArrayList<>();
    columns.forEach(column -> families.add(column.getFamily().toByteArray()));
    return families;
  }
}
