package dev.headway.settings;

import dev.headway.client.internal.Values;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tenants that are named after an address. Each address has one name, however it is written. */
public final class Hosts {
  static final String PREFIX = "host:";

  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern WITH_WILDCARD = Pattern.compile("(?=.*[*?])[0-9a-f.:*?]+");
  private static final Pattern ZERO_GROUPS = Pattern.compile("(^|:)0(:0)+(:|$)");

  private Hosts() {}

  /** The tenant for an address, alone or as a socket prints it: {@code name/192.0.2.7:4711}. */
  public static String tenantAt(String peer) {
    int slash = peer.indexOf('/');
    String address = slash < 0 ? peer : peer.substring(slash + 1).replaceFirst(":\\d+$", "");
    return PREFIX + inFull(plain(address)).map(Hosts::shortened).orElse(address);
  }

  /**
   * A rule's pattern, with its address written as in a tenant's name.
   *
   * @throws IllegalArgumentException if no address could fit it
   */
  static String pattern(String typed) {
    String address = plain(typed.substring(PREFIX.length()));
    if (WITH_WILDCARD.matcher(address).matches()) {
      return PREFIX + address;
    }
    return PREFIX
        + inFull(address)
            .map(Hosts::shortened)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        ("cannot use " + Values.quote(typed) + ": give an IP address, as in")
                            + " host:192.0.2.7, host:192.0.2.* or host:2001:db8::7"));
  }

  /** A tenant's name with all groups of its address, for a pattern that spells out zeros. */
  static String spelledOut(String tenant) {
    return tenant.startsWith(PREFIX) && tenant.contains("::")
        ? inFull(tenant.substring(PREFIX.length())).map(PREFIX::concat).orElse(tenant)
        : tenant;
  }

  /** Without upper case, brackets, a zone, leading zeros, or the slash that Hadoop's logs show. */
  private static String plain(String address) {
    return address
        .toLowerCase(Locale.ROOT)
        .replaceAll("^/?\\[?|(%[^\\]]*)?]?$", "")
        .replaceAll("(?<=^|[.:])0+(?=[0-9a-f])", "");
  }

  private static Optional<String> inFull(String address) {
    if (address.indexOf(':') < 0) {
      return Optional.of(address).filter(text -> IPV4.matcher(text).matches());
    }
    try {
      // In brackets it can only be a literal, so no name is ever looked up.
      return Optional.of(InetAddress.getByName("[" + address + "]").getHostAddress());
    } catch (UnknownHostException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** As in RFC 5952: the first of the longest runs of zero groups becomes two colons. */
  private static String shortened(String full) {
    String shortest = full;
    int mostZeros = 0;
    for (Matcher run = ZERO_GROUPS.matcher(full); run.find(); ) {
      int zeros = run.group().replace(":", "").length();
      if (zeros > mostZeros) {
        mostZeros = zeros;
        shortest = full.substring(0, run.start()) + "::" + full.substring(run.end());
      }
    }
    return shortest;
  }
}
