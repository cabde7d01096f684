; The intrinsic needs the feature that `half_dots` takes away.
; arch: gfx906
; words: [0x40003C00] * 64
; symptom: abort
; result: 0x40C00000
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %pair = bitcast i32 %x to <2 x half>
  %low = extractelement <2 x half> %pair, i32 0
  %start = fpext half %low to float
  %sum = call float @llvm.amdgcn.fdot2(<2 x half> %pair, <2 x half> %pair, float %start, i1 false)
  %new = bitcast float %sum to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
