; A product in whole-wave mode, in a kernel that also calls through a pointer.
; arch: gfx90a gfx942
; symptom: abort
define amdgpu_kernel void @k(ptr addrspace(1) %words, ptr %function) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %sums = call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 %x, i32 %x, <4 x i32> zeroinitializer, i32 0, i32 0, i32 0)
  %first = extractelement <4 x i32> %sums, i32 0
  %second = extractelement <4 x i32> %sums, i32 1
  %whole.first = call i32 @llvm.amdgcn.strict.wwm(i32 %first)
  %whole.second = call i32 @llvm.amdgcn.strict.wwm(i32 %second)
  %new = xor i32 %whole.first, %whole.second
  store i32 %new, ptr addrspace(1) %own
  call void %function()
  ret void
}
