using UnrealBuildTool;

public class OutpostTarget : TargetRules
{
	public OutpostTarget(TargetInfo Target) : base(Target)
	{
		Type = TargetType.Game;
		bWithPushModel = true;
		ExtraModuleNames.Add("Outpost");
	}
}
