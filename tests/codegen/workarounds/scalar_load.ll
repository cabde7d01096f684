; One wave reads, after a barrier, the word that the other wrote before it.
; arch: gfx1030 gfx1200 gfx942
; avoided-in: passes/coherence.py
; symptom: asm s_barrier[\s\S]*s_load_(dword|b32) s\d+, s\[\d+:\d+\], 0x100
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %shared = getelementptr i32, ptr addrspace(1) %words, i32 64
  %writes = icmp uge i32 %t, 64
  br i1 %writes, label %writer, label %reader

writer:
  store i32 7, ptr addrspace(1) %shared
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void

reader:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(1) %shared
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  store i32 %value, ptr addrspace(1) %own
  ret void
}
