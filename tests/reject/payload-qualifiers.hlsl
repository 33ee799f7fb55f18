// run: -T lib_6_7
struct [raypayload] Payload {
    float neverWritten : read(caller);
    float neverRead : write(anyhit);
    float writtenTooLate : write(miss) : read(caller, closesthit);
    float readTooSoon : write(caller, closesthit) : read(anyhit);
    float twice : write(caller) : read(miss) : read(caller);
    float misspelled : write(caller) : read(caller, closest);
    float right : write(anyhit) : read(anyhit);
};
template <typename T> struct [raypayload] Unused { T neverWritten : read(miss); };
