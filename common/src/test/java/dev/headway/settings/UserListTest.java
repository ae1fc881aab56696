package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'alice,bob ops,admins'        | alice,bob | ops,admins",
        "'alice, bob'                  | alice,bob | ''",
        "'alice ,bob \t ops , admins ' | alice,bob | ops,admins",
        "' ops'                        | ''        | ops",
        "'\n    hbase ops\n  '         | hbase     | ops",
        "' '                           | ''        | ''",
      })
  void aListIsReadAsItsWriterMeantIt(String text, String users, String groups) {
    UserList list = Settings.ACL_HIGH.in(key -> text);

    assertThat(String.join(",", list.users())).isEqualTo(users);
    assertThat(String.join(",", list.groups())).isEqualTo(groups);
    assertThat(list.isEveryone()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "*", " * ", "\n *\n", "alice *"})
  void everyone(String text) {
    assertThat(Settings.ACL_HIGH.in(key -> text).isEveryone()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"alice bob carol, then groups", "etl-*, whole names", "'a,*', whole names"})
  void whatHadoopWouldSilentlyMisreadIsRefused(String text, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.ACL_HIGH.in(key -> text))
        .withMessageContainingAll("headway.acl.high", text, advice);
  }

  @Property(seed = "6", tries = 200)
  void aTidyListMeansWhatItDoesToHadoop(
      @ForAll @Chars({'a', 'b', ','}) @StringLength(max = 6) String users,
      @ForAll @Chars({'a', 'b', ','}) @StringLength(max = 6) String groups) {
    String text = users.replaceAll(",+$", "") + " " + groups.replaceAll("^,+", "");
    AccessControlList hadoops = new AccessControlList(text);

    assertThat(UserList.parse(text).users()).hasSameElementsAs(hadoops.getUsers());
    assertThat(UserList.parse(text).groups()).hasSameElementsAs(hadoops.getGroups());
  }
}
