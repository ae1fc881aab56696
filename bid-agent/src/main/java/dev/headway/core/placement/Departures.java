package dev.headway.core.placement;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one SSD is searched for placed blocks, and which of them leave. Its time is the
 * caller's count of steps.
 *
 * <p>From the high-water mark on, the coldest blocks leave until the SSD is a little below it. A
 * survey walks all of its folders, so one is repeated at once only while blocks do leave. All
 * blocks leave of a pool that is unfit, which is one whose NameNode cannot bear them.
 *
 * @param <B> a block that a survey has found
 */
public final class Departures<B> {
  /** Between surveys of an SSD that is over its mark and has nothing left to give. */
  static final int FULL_SURVEY_STEPS = 30;

  /** Between other surveys, which find the bulky blocks that could not leave at once. */
  static final int SURVEY_STEPS = 3600;

  /** Cold blocks leave until the SSD is this many points below the high-water mark. */
  static final int LOW_WATER_POINTS = 5;

  private final int highWaterPercent;
  private final Deque<B> cold = new ArrayDeque<>();
  private long surveyedStep = -SURVEY_STEPS;
  private int surveyedPools;
  private boolean draining;

  /** Whether the last survey was not in vain. */
  private boolean gave;

  private final Deque<B> unfit = new ArrayDeque<>();
  private Set<String> unfitPools = Collections.emptySet();
  private long nextUnfitSurveyStep;

  public Departures(int highWaterPercent) {
    this.highWaterPercent = highWaterPercent;
  }

  /**
   * Whether all pools are to be surveyed now, for {@link #found}.
   *
   * @param leavingBytes those of old files that are about to be deleted
   */
  public boolean beginsSurvey(long step, int pools, Room<?> room, long leavingBytes) {
    draining |= room.bytesOver(highWaterPercent) > leavingBytes;
    long sinceSteps = step - surveyedStep;
    boolean needsCold = draining && cold.isEmpty() && (gave || sinceSteps >= FULL_SURVEY_STEPS);
    if (sinceSteps < SURVEY_STEPS && pools == surveyedPools && !needsCold) {
      return false;
    }
    surveyedStep = step;
    surveyedPools = pools;
    gave = !draining;
    cold.clear();
    return true;
  }

  /** Whether cold blocks are leaving. If not, only the bulky ones of a survey have to. */
  public boolean isDraining() {
    return draining;
  }

  /** Takes a survey's blocks, the first to leave first. */
  public void found(List<B> blocks) {
    if (draining) {
      cold.addAll(blocks);
    }
  }

  /** The next cold block to move; null if enough have left, or none is known. */
  public @Nullable B nextCold(Room<?> room, long leavingBytes) {
    if (draining && room.bytesOver(highWaterPercent - LOW_WATER_POINTS) <= leavingBytes) {
      draining = false;
      gave = true;
      cold.clear();
    }
    return cold.poll();
  }

  /** Says that a cold block has left. */
  public void movedCold() {
    gave = true;
  }

  /** Whether the SSD's unfit pools are to be surveyed now, for {@link #foundUnfit}. */
  public boolean beginsUnfitSurvey(long step, Set<String> pools) {
    if (pools.equals(unfitPools) && (!unfit.isEmpty() || step < nextUnfitSurveyStep)) {
      return false;
    }
    unfitPools = pools;
    unfit.clear();
    // Blocks that are open now are found by the next survey, as are those that could not leave.
    nextUnfitSurveyStep = step + FULL_SURVEY_STEPS;
    return true;
  }

  public void foundUnfit(long step, List<B> blocks) {
    unfit.addAll(blocks);
    if (blocks.isEmpty()) {
      nextUnfitSurveyStep = step + SURVEY_STEPS;
    }
  }

  /** The next block of an unfit pool to move, or null. */
  public @Nullable B nextUnfit() {
    return unfit.poll();
  }
}
