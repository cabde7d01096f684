// Fills the printf buffer as kernels would, which would take the simulator minutes, and waits only for events.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"

enum { RECORD_BYTES = 1 << 18 };

static void print_on_device(char *buffer, char letter) {
    uint64_t header[2];  // bytes asked for, calls dropped
    static char record[RECORD_BYTES];
    memset(record, letter, RECORD_BYTES - 1);
    memcpy(record, &(uint32_t){RECORD_BYTES}, 4);
    ptxc_begin_reporting_launch(ptxc_current_device());
    ptxc_hip.hipMemcpy(header, buffer, sizeof header, hipMemcpyDeviceToHost);
    if (header[0] + RECORD_BYTES > PRINTF_BYTES) header[1]++;
    else ptxc_hip.hipMemcpy(buffer + sizeof header + header[0], record, RECORD_BYTES, hipMemcpyHostToDevice);
    header[0] += RECORD_BYTES;
    ptxc_hip.hipMemcpy(buffer, header, sizeof header, hipMemcpyHostToDevice);
    ptxc_end_reporting_launch(ptxc_current_device(), NULL);
}

int main(void) {
    void *buffer;
    cudaEvent_t event;
    if (cudaEventCreate(&event) || ptxc_message_buffer(ptxc_current_device(), "__ptxc_printf_v1", &buffer)) return 1;
    for (int i = 0; i < 20; i++) {
        print_on_device(buffer, 'a');
        cudaEventRecord(event, NULL);
        cudaEventSynchronize(event);
    }
    cudaDeviceSynchronize();
    for (int i = 0; i < 19; i++) print_on_device(buffer, 'b');
    cudaDeviceSynchronize();
    print_on_device(buffer, 'c');
    return cudaDeviceSynchronize();
}
