; A NaN is neither less nor greater than 10, so it must give 10.
; arch: gfx942 gfx1200
; words: [0x7FC00000] * 64
; symptom: result 0x41200000
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %number = bitcast i32 %x to float
  %other = uitofp i32 %t to float
  %differs = fcmp one float %number, 10.0
  %chosen = select i1 %differs, float %other, float 10.0
  %new = bitcast float %chosen to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
