; A product of bf16 values adds to the sums of a product of halves, in the very next instruction.
; arch: gfx90a gfx950
; words: [0] * 64
; symptom: asm v_mfma_f32_16x16x16_?f16 .*\n\s*v_mfma
; result: 0
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %wide = zext i32 %x to i64
  %halves = bitcast i64 %wide to <4 x half>
  %shorts = bitcast i64 %wide to <4 x i16>
  %first = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %halves, <4 x half> %halves, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %second = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16bf16.1k(<4 x i16> %shorts, <4 x i16> %shorts, <4 x float> %first, i32 0, i32 0, i32 0)
  %sum = extractelement <4 x float> %second, i32 0
  %new = bitcast float %sum to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
