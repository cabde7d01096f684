; LLVM compares and selects, where a widened minimum would be one instruction.
; arch: gfx942 gfx1200
; avoided-in: passes/native_arithmetic.py
; symptom: asm v_cndmask
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %pair = bitcast i32 %x to <2 x bfloat>
  %a = extractelement <2 x bfloat> %pair, i32 0
  %b = extractelement <2 x bfloat> %pair, i32 1
  %least = call bfloat @llvm.minimumnum(bfloat %a, bfloat %b)
  %bits = bitcast bfloat %least to i16
  %new = zext i16 %bits to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
