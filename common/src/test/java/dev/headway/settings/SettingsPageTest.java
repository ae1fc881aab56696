package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.internal.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  @Test
  void thePageListsEverySettingWithItsDefaultAndMeaning() throws IOException {
    assertThat(Files.readAllLines(Path.of("../docs/settings.md")))
        .filteredOn(line -> line.startsWith("| `"))
        .containsExactlyElementsOf(Settings.all().stream().map(SettingsPageTest::row).toList());
  }

  @Test
  void thePageGivesEachProfilesValues() throws IOException {
    List<String> page = Files.readAllLines(Path.of("../docs/settings.md"));
    for (Profile profile : Profile.values()) {
      Setting.Source settings = profile.under(key -> null);
      assertThat(page)
          .contains(
              "| **%s** | %s | %s | %s |"
                  .formatted(
                      profile,
                      Settings.TURN_BYTES.textIn(settings),
                      profile.budget().toMillis() + " ms",
                      Settings.FLOOR.textIn(settings)));
    }
  }

  private static String row(Setting<?> setting) {
    String given = setting.defaultText().isEmpty() ? "none" : "`" + setting.defaultText() + "`";
    return "| `" + setting.key() + "` | " + given + " | " + setting.meaning() + " |";
  }
}
