package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CompanyTest {
  private final AtomicLong clock = new AtomicLong(-5);
  private final Company company = new Company(clock::get);

  @Test
  void aReaderIsAloneWhileNoOtherIsOpen() {
    assertThat(company.hasNoReader()).isTrue();
    company.readerJoins();
    assertThat(company.isOneReader()).isTrue();
    company.readerJoins();
    assertThat(company.isOneReader()).isFalse();
    company.readerLeaves();
    assertThat(company.isOneReader()).isTrue();
    assertThat(company.hasNoReader()).isFalse();
  }

  @Test
  void turnsMayPauseUnlessThereIsAReaderOrABulkWriter() {
    company.writes();
    assertThat(company.isInNoHurry()).isTrue();
    company.writesInBulk();
    assertThat(company.isInNoHurry()).isFalse();
    clock.addAndGet(Company.AFTER_WRITE_NANOS);
    assertThat(company.isInNoHurry()).isTrue();
    company.readerJoins();
    assertThat(company.isInNoHurry()).isFalse();
  }

  @Test
  void aWriterCountsUntilAWhileAfterItsLastChunk() {
    company.readerJoins();
    company.writes();
    clock.addAndGet(Company.AFTER_WRITE_NANOS - 1);
    assertThat(company.isOneReader()).isFalse();
    clock.incrementAndGet();
    assertThat(company.isOneReader()).isTrue();
  }
}
