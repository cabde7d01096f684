; Every lane reads the second word, and then overwrites its own.
; arch: gfx1030 gfx1100 gfx1200 gfx942
; symptom: asm s_load_(dword|b32) s\d+, s\[\d+:\d+\], 0x4\n(?:(?!.*(lgkmcnt|kmcnt)).*\n)*\s*global_store
; result: 1
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %second = getelementptr i32, ptr addrspace(1) %words, i32 1
  %old = load i32, ptr addrspace(1) %second
  store i32 7, ptr addrspace(1) %own
  fence syncscope("wavefront") acq_rel
  store i32 %old, ptr addrspace(1) %own
  ret void
}
