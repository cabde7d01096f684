; 0 - 0 is +0, and so is its product with a positive number.
; arch: gfx942 gfx1030
; words: [0] * 64
; symptom: result 0
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %number = bitcast i32 %x to float
  %factor = uitofp i32 %t to float
  %difference = fsub float 0.0, %number
  %product = fmul float %difference, %factor
  %new = bitcast float %product to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
