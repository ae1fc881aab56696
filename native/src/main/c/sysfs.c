// Finding a device's folder in sysfs by its number.
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "internal.h"

static int search_class(const char *class, const char *number, char *link) {
  DIR *devices = opendir(class);
  if (!devices) {
    return -errno;
  }
  int result = -ENOENT;
  for (const struct dirent *entry; result < 0 && (entry = readdir(devices));) {
    char name[HW_PATH_BYTES];
    char text[32];
    (void)snprintf(name, sizeof name, "%s/dev", entry->d_name);
    if (hw_read_text(dirfd(devices), name, text, sizeof text) == 0 && strcmp(text, number) == 0) {
      (void)snprintf(link, HW_PATH_BYTES, "%s/%s", class, entry->d_name);
      result = 0;
    }
  }
  closedir(devices);
  return result;
}

int hw_sysfs_find(enum hw_device_kind kind, dev_t device, char *link) {
  // Such as btrfs's and overlayfs's, which stand for no device.
  if (major(device) == 0) {
    return -ENOENT;
  }
  char number[32];
  (void)snprintf(number, sizeof number, "%u:%u", major(device), minor(device));
  (void)snprintf(link, HW_PATH_BYTES, "/sys/dev/%s/%s", kind == HW_BLOCK ? "block" : "char",
                 number);
  if (hw_exists(AT_FDCWD, link)) {
    return 0;
  }
  // Podman and CRI-O mask the index by number, but not the one by name.
  return search_class(kind == HW_BLOCK ? "/sys/class/block" : "/sys/class/scsi_generic", number,
                      link);
}

int hw_sysfs_open(enum hw_device_kind kind, dev_t device) {
  char link[HW_PATH_BYTES];
  int result = hw_sysfs_find(kind, device, link);
  if (result < 0) {
    return result;
  }
  int folder = open(link, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return folder < 0 ? -errno : folder;
}

int hw_sysfs_open_disk(dev_t device) {
  int folder = hw_sysfs_open(HW_BLOCK, device);
  if (folder < 0 || !hw_exists(folder, "partition")) {
    return folder;
  }
  int disk = openat(folder, "..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  int result = disk < 0 ? -errno : disk;
  close(folder);
  return result;
}
