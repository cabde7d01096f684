; LLVM fuses these, and so rounds twice as in bf16_fma.ll: neither result that PTX allows.
; arch: gfx942 gfx1200
; avoided-in: passes/native_arithmetic.py
; symptom: asm v_fma
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %pair = bitcast i32 %x to <2 x bfloat>
  %factor = extractelement <2 x bfloat> %pair, i32 0
  %tiny = extractelement <2 x bfloat> %pair, i32 1
  %product = fmul contract bfloat %factor, %factor
  %sum = fadd contract bfloat %product, %tiny
  %bits = bitcast bfloat %sum to i16
  %new = zext i16 %bits to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
