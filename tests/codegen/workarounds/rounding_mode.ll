; Sums of the same operands in two rounding modes become one sum.
; arch: gfx942 gfx1200
; avoided-in: passes/directed_rounding.py
; symptom: asm \A(?![\s\S]*v_add_f32[\s\S]*v_add_f32)
define amdgpu_kernel void @k(ptr addrspace(1) %words) strictfp {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %number = bitcast i32 %x to float
  call void @llvm.set.rounding(i32 2) strictfp
  %up = call float @llvm.experimental.constrained.fadd(float %number, float 1.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  call void @llvm.set.rounding(i32 3) strictfp
  %down = call float @llvm.experimental.constrained.fadd(float %number, float 1.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  %up.bits = bitcast float %up to i32
  %down.bits = bitcast float %down to i32
  %new = sub i32 %up.bits, %down.bits
  store i32 %new, ptr addrspace(1) %own
  ret void
}
