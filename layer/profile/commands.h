/* The commands that only a device with a tracker calls down the chain. */
#ifndef HONE_LAYER_PROFILE_COMMANDS_H
#define HONE_LAYER_PROFILE_COMMANDS_H

#define TRACKER_COMMANDS(X)                                                                        \
    X(AllocateCommandBuffers)                                                                      \
    X(AllocateMemory)                                                                              \
    X(BeginCommandBuffer)                                                                          \
    X(BindBufferMemory)                                                                            \
    X(CmdBeginRenderPass)                                                                          \
    X(CmdBeginRenderPass2)                                                                         \
    X(CmdBeginRendering)                                                                           \
    X(CmdBindPipeline)                                                                             \
    X(CmdBindShadersEXT)                                                                           \
    X(CmdCopyQueryPoolResults)                                                                     \
    X(CmdDispatch)                                                                                 \
    X(CmdDispatchBase)                                                                             \
    X(CmdDispatchIndirect)                                                                         \
    X(CmdDraw)                                                                                     \
    X(CmdDrawIndexed)                                                                              \
    X(CmdDrawIndexedIndirect)                                                                      \
    X(CmdDrawIndexedIndirectCount)                                                                 \
    X(CmdDrawIndirect)                                                                             \
    X(CmdDrawIndirectByteCountEXT)                                                                 \
    X(CmdDrawIndirectCount)                                                                        \
    X(CmdDrawMeshTasksEXT)                                                                         \
    X(CmdDrawMeshTasksIndirectCountEXT)                                                            \
    X(CmdDrawMeshTasksIndirectCountNV)                                                             \
    X(CmdDrawMeshTasksIndirectEXT)                                                                 \
    X(CmdDrawMeshTasksIndirectNV)                                                                  \
    X(CmdDrawMeshTasksNV)                                                                          \
    X(CmdDrawMultiEXT)                                                                             \
    X(CmdDrawMultiIndexedEXT)                                                                      \
    X(CmdEndRenderPass)                                                                            \
    X(CmdEndRenderPass2)                                                                           \
    X(CmdEndRendering)                                                                             \
    X(CmdEndRendering2KHR)                                                                         \
    X(CmdExecuteCommands)                                                                          \
    X(CmdExecuteGeneratedCommandsEXT)                                                              \
    X(CmdExecuteGeneratedCommandsNV)                                                               \
    X(CmdFillBuffer)                                                                               \
    X(CmdPipelineBarrier)                                                                          \
    X(CmdPreprocessGeneratedCommandsEXT)                                                           \
    X(CmdPreprocessGeneratedCommandsNV)                                                            \
    X(CmdPushConstants)                                                                            \
    X(CmdPushConstants2)                                                                           \
    X(CmdPushDataEXT)                                                                              \
    X(CmdResetQueryPool)                                                                           \
    X(CmdTraceRaysIndirect2KHR)                                                                    \
    X(CmdTraceRaysIndirectKHR)                                                                     \
    X(CmdTraceRaysKHR)                                                                             \
    X(CmdWriteTimestamp)                                                                           \
    X(CreateBuffer)                                                                                \
    X(CreateCommandPool)                                                                           \
    X(CreateDescriptorSetLayout)                                                                   \
    X(CreatePipelineLayout)                                                                        \
    X(CreateQueryPool)                                                                             \
    X(DestroyBuffer)                                                                               \
    X(DestroyCommandPool)                                                                          \
    X(DestroyDescriptorSetLayout)                                                                  \
    X(DestroyPipelineLayout)                                                                       \
    X(DestroyQueryPool)                                                                            \
    X(DeviceWaitIdle)                                                                              \
    X(EndCommandBuffer)                                                                            \
    X(FreeCommandBuffers)                                                                          \
    X(FreeMemory)                                                                                  \
    X(GetBufferMemoryRequirements)                                                                 \
    X(GetFenceStatus)                                                                              \
    X(MapMemory)                                                                                   \
    X(QueueSubmit)                                                                                 \
    X(QueueSubmit2)                                                                                \
    X(QueueWaitIdle)                                                                               \
    X(WaitForFences)                                                                               \
    X(WaitSemaphores)

/* Other names for some of them. A device may have a command under any one of its names. */
#define TRACKER_ALIASES(X)                                                                         \
    X(CmdBeginRenderPass2, CmdBeginRenderPass2KHR)                                                 \
    X(CmdBeginRendering, CmdBeginRenderingKHR)                                                     \
    X(CmdDispatchBase, CmdDispatchBaseKHR)                                                         \
    X(CmdDrawIndexedIndirectCount, CmdDrawIndexedIndirectCountAMD)                                 \
    X(CmdDrawIndexedIndirectCount, CmdDrawIndexedIndirectCountKHR)                                 \
    X(CmdDrawIndirectCount, CmdDrawIndirectCountAMD)                                               \
    X(CmdDrawIndirectCount, CmdDrawIndirectCountKHR)                                               \
    X(CmdEndRenderPass2, CmdEndRenderPass2KHR)                                                     \
    X(CmdEndRendering, CmdEndRenderingKHR)                                                         \
    X(CmdEndRendering2KHR, CmdEndRendering2EXT)                                                    \
    X(CmdPushConstants2, CmdPushConstants2KHR)                                                     \
    X(QueueSubmit2, QueueSubmit2KHR)                                                               \
    X(WaitSemaphores, WaitSemaphoresKHR)

#endif
