package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  @Test
  void thePageListsEverySettingWithItsDefaultAndMeaning() throws IOException {
    assertThat(Files.readAllLines(Path.of("../../docs/settings.md")))
        .filteredOn(line -> line.startsWith("| `"))
        .containsExactlyElementsOf(Settings.all().stream().map(SettingsPageTest::row).toList());
  }

  private static String row(Setting<?> setting) {
    String given = setting.defaultText().isEmpty() ? "none" : "`" + setting.defaultText() + "`";
    return "| `" + setting.key() + "` | " + given + " | " + setting.meaning() + " |";
  }
}
