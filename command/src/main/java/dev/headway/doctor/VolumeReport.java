package dev.headway.doctor;

import dev.headway.core.device.Behaviour;
import dev.headway.profile.DiskProfile;
import dev.headway.settings.ReadPath;
import org.jspecify.annotations.Nullable;

/**
 * What Headway would do with one volume.
 *
 * @param readPath null for a volume that is not scheduled
 * @param reason why it gets no better path, or why it is not scheduled
 * @param verdict what its disk behaves like; null if that was not asked, or not found
 */
record VolumeReport(
    DataFolder folder,
    @Nullable String filesystem,
    @Nullable Drive drive,
    @Nullable ReadPath readPath,
    String reason,
    @Nullable DiskProfile profile,
    Behaviour.@Nullable Verdict verdict) {}
