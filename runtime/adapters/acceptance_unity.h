/* The part of Unity's adapter that depends on how Unity is configured. unity.c has the rest. */
#ifndef APS_ACCEPTANCE_UNITY_H
#define APS_ACCEPTANCE_UNITY_H

#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

enum aps_unity_state_ { APS_UNITY_PASSES_, APS_UNITY_FAILED_, APS_UNITY_IGNORED_ };

/* `take_state` also clears it. */
void aps_adopt_unity_(void (*call)(void (*)(void *), void *),
                      enum aps_unity_state_ (*take_state)(void));

#ifdef __cplusplus
}
#endif

#define APS_ADOPT_UNITY_(number)                                                                   \
    static void APS_NAME_(aps_unity_call_, number)(void (*aps_function_)(void *),                  \
                                                   void *aps_argument_)                            \
    {                                                                                              \
        if (TEST_PROTECT())                                                                        \
            aps_function_(aps_argument_);                                                          \
    }                                                                                              \
    static enum aps_unity_state_ APS_NAME_(aps_unity_state_, number)(void)                         \
    {                                                                                              \
        enum aps_unity_state_ aps_state_ = APS_UNITY_PASSES_;                                      \
        if (Unity.CurrentTestIgnored)                                                              \
            aps_state_ = APS_UNITY_IGNORED_;                                                       \
        if (Unity.CurrentTestFailed)                                                               \
            aps_state_ = APS_UNITY_FAILED_;                                                        \
        if (aps_state_ != APS_UNITY_PASSES_)                                                       \
            Unity.CurrentTestFailed = Unity.CurrentTestIgnored = 0;                                \
        return aps_state_;                                                                         \
    }                                                                                              \
    __attribute__((__constructor__)) static void APS_NAME_(aps_unity_adopt_, number)(void)         \
    {                                                                                              \
        Unity.TestFile = "";                                                                       \
        Unity.CurrentTestName = "step";                                                            \
        aps_adopt_unity_(APS_NAME_(aps_unity_call_, number), APS_NAME_(aps_unity_state_, number)); \
    }

#endif
