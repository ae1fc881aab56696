// The far side of ioctl(SG_IO). FUSE hands over only the caller's pointer, so the header, the
// command and the data are read and written in the caller's memory.
#ifndef HEADWAY_DRIVE_SGIO_H
#define HEADWAY_DRIVE_SGIO_H

#include <scsi/sg.h>
#include <sys/types.h>
#include <sys/uio.h>

#include "ata.h"

struct sgio_call {
  pid_t caller;
  void *header_address;
  struct sg_io_hdr header;
  struct ata_command command;
};

// Each returns 0 or -errno, which is the result of the ioctl.
int sgio_receive(struct sgio_call *call, pid_t caller, void *header_address);
int sgio_answer(struct sgio_call *call, const struct iovec *data, int parts);

// Fails the command as the kernel does: the ioctl succeeds, resid is 0, the buffer is untouched,
// and only the status and the sense data tell.
int sgio_refuse(struct sgio_call *call);

// Ends the command as the kernel does when the drive has not answered in time.
int sgio_time_out(struct sgio_call *call);

#endif
