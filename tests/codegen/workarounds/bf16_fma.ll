; 1.0625 * 1.0625 is a tie between two bf16 values, and the tiny addend, which an f32 loses, must break it.
; arch: gfx942 gfx1200
; avoided-in: passes/native_arithmetic.py
; words: [0x2B803F88] * 64
; symptom: result 0x3F91
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %pair = bitcast i32 %x to <2 x bfloat>
  %factor = extractelement <2 x bfloat> %pair, i32 0
  %tiny = extractelement <2 x bfloat> %pair, i32 1
  %sum = call bfloat @llvm.fma(bfloat %factor, bfloat %factor, bfloat %tiny)
  %bits = bitcast bfloat %sum to i16
  %new = zext i16 %bits to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
