#include "sgio.h"

#include <errno.h>
#include <stddef.h>

enum { CHECK_CONDITION = 2, DRIVER_SENSE = 8, ILLEGAL_REQUEST = 5, INVALID_FIELD_IN_CDB = 0x24 };
enum { DID_TIME_OUT = 3 };

static int copy_in(pid_t caller, struct iovec here, void *there) {
  struct iovec remote = {there, here.iov_len};
  return process_vm_readv(caller, &here, 1, &remote, 1, 0) == (ssize_t)here.iov_len ? 0 : -EFAULT;
}

static int copy_out(pid_t caller, const struct iovec *here, int parts, struct iovec there) {
  ssize_t copied = process_vm_writev(caller, here, (unsigned long)parts, &there, 1, 0);
  return copied == (ssize_t)there.iov_len ? 0 : -EFAULT;
}

static int finish(struct sgio_call *call, uint8_t status, uint8_t host_status,
                  uint8_t sense_bytes) {
  struct sg_io_hdr *header = &call->header;
  header->status = status;
  header->masked_status = status >> 1U;
  header->msg_status = 0;
  header->sb_len_wr = sense_bytes;
  header->host_status = host_status;
  header->driver_status = status == 0 ? 0 : DRIVER_SENSE;
  header->resid = 0;
  header->duration = 0;
  header->info = status == 0 && host_status == 0 ? SG_INFO_OK : SG_INFO_CHECK;
  struct iovec here = {header, sizeof *header};
  return copy_out(call->caller, &here, 1, (struct iovec){call->header_address, sizeof *header});
}

int sgio_receive(struct sgio_call *call, pid_t caller, void *header_address) {
  *call = (struct sgio_call){.caller = caller, .header_address = header_address};
  struct sg_io_hdr *header = &call->header;
  int error = copy_in(caller, (struct iovec){header, sizeof *header}, header_address);
  if (error != 0) {
    return error;
  }
  if (header->interface_id != 'S' || header->iovec_count != 0) {
    return -EINVAL;
  }
  if (header->cmd_len == ATA_CDB_BYTES && header->dxfer_direction == SG_DXFER_FROM_DEV) {
    uint8_t cdb[ATA_CDB_BYTES] = {0};
    error = copy_in(caller, (struct iovec){cdb, sizeof cdb}, header->cmdp);
    call->command = ata_parse(cdb);
  }
  if (call->command.length_bytes != header->dxfer_len) {
    call->command.kind = ATA_REFUSED;
  }
  return error;
}

int sgio_answer(struct sgio_call *call, const struct iovec *data, int parts) {
  struct iovec buffer = {call->header.dxferp, call->header.dxfer_len};
  int error = copy_out(call->caller, data, parts, buffer);
  return error != 0 ? error : finish(call, 0, 0, 0);
}

int sgio_refuse(struct sgio_call *call) {
  uint8_t sense[] = {0x72, ILLEGAL_REQUEST, INVALID_FIELD_IN_CDB, 0, 0, 0, 0, 0};
  size_t room = call->header.sbp == NULL ? 0 : call->header.mx_sb_len;
  struct iovec here = {sense, room < sizeof sense ? room : sizeof sense};
  int error = copy_out(call->caller, &here, 1, (struct iovec){call->header.sbp, here.iov_len});
  return error != 0 ? error : finish(call, CHECK_CONDITION, 0, (uint8_t)here.iov_len);
}

int sgio_time_out(struct sgio_call *call) { return finish(call, 0, DID_TIME_OUT, 0); }
